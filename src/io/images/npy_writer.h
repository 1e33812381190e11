// Counts as a NumPy array, format 1.0, of shape (height, width).
#pragma once

#include <cstdint>
#include <span>

#include "base/output_file.h"
#include "model/view.h"

namespace warpbrot {

class NpyWriter {
 public:
  // Elements are 32 bits wide, or 64 if the view's limit needs it.
  NpyWriter(OutputFile& file, const View& view);

  // Any number of counts at a time, in reading order.
  void append(std::span<const std::uint64_t> counts);

 private:
  OutputFile& file_;
  bool wide_;
};

}  // namespace warpbrot
