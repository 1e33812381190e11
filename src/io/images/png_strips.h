// A PNG of any size, from strips that are compressed apart and in any order.
#pragma once

#include <span>

#include "base/output_file.h"
#include "io/images/png_text.h"
#include "model/view.h"

namespace warpbrot {

constexpr std::string_view zlib_header = "\x78\x01";

// Whole deflate blocks that refer to nothing outside themselves, so strips can simply be joined.
struct PngStrip {
  std::string deflated;
  std::uint64_t raw_bytes = 0;
  std::uint64_t adler = 0;
};

PngStrip compress_strip(const std::uint8_t* rgb, int width, int rows, int depth = 8);

class PngStripWriter {
 public:
  PngStripWriter(OutputFile& file, Size size, std::span<const PngText> texts, int depth = 8,
                 std::optional<int> dpi = {});

  // From the top down.
  void append(const PngStrip& strip);
  // Throws Error unless the strips made up the whole picture.
  void finish();

 private:
  OutputFile& file_;
  std::uint64_t bytes_left_;
  std::uint64_t adler_ = 1;
};

}  // namespace warpbrot
