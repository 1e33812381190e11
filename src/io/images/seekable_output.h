// An output for a C library that goes back to fill in a table. What is meant for a pipe waits in a
// temporary file.
#pragma once

#include <cstdint>

#include "base/output_file.h"

namespace warpbrot {

class SeekableOutput {
 public:
  explicit SeekableOutput(OutputFile& file);
  SeekableOutput(const SeekableOutput&) = delete;
  SeekableOutput& operator=(const SeekableOutput&) = delete;
  ~SeekableOutput();

  // A failure cannot be thrown through the library, so it waits for throw_if_failed().
  [[nodiscard]] bool write_at(std::uint64_t offset, const void* bytes, std::size_t count) noexcept;
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void throw_if_failed() const;
  void finish();

 private:
  [[nodiscard]] bool is_spooled() const { return file_.target().empty(); }

  OutputFile& file_;
  int descriptor_;
  std::uint64_t size_ = 0;
  int error_ = 0;
};

}  // namespace warpbrot
