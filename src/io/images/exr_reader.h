// Reads the first part of an EXR, through OpenEXR. Every member throws InputError for a damaged file.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/view.h"

namespace warpbrot {

constexpr std::string_view exr_signature = "\x76\x2f\x31\x01";

// Rows that are compressed together. A value is a whole number, or the bits of a float, as the file has it.
struct ExrChunk {
  int first_row = 0;
  int rows = 0;
  std::map<std::string, std::vector<std::uint32_t>> channels;
};

class ExrReader {
 public:
  // Reads the header. `file` must be able to seek, and must outlive the reader.
  explicit ExrReader(std::istream& file);
  ExrReader(const ExrReader&) = delete;
  ExrReader& operator=(const ExrReader&) = delete;
  ~ExrReader();

  [[nodiscard]] Size size() const;
  // A string attribute, or an integer one in digits.
  [[nodiscard]] std::optional<std::string> attribute(const char* name) const;
  // With a value for each pixel, and of whole numbers or else of floats.
  [[nodiscard]] bool has_channel(const std::string& name, bool is_whole) const;

  // Also makes sure that every row is there, and can be read in the memory at hand.
  [[nodiscard]] int rows_in_a_chunk() const;
  // The chunk with this row, for channels that the file has. Threads may call it at once.
  [[nodiscard]] ExrChunk read(int row, const std::set<std::string>& channels) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpbrot
