// One finished strip of a poster, as it is kept on disk.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/images/png_strips.h"

namespace warpbrot {

struct Strip {
  PngStrip pixels;                     // of a PNG
  std::string counts;                  // deflated; empty unless they were asked for
  std::vector<std::string> rows = {};  // of any other format, packed for its RowWriter
};

std::string deflate_counts(std::span<const std::uint64_t> counts);
// Throws Error unless there are exactly so many.
std::vector<std::uint64_t> inflate_counts(std::string_view deflated, std::size_t samples);

// `label` says which strip of which job this is.
std::string strip_to_bytes(const Strip& strip, std::string_view label);
// Empty if the bytes are damaged or have another label.
std::optional<Strip> strip_from_bytes(std::string_view bytes, std::string_view label);

}  // namespace warpbrot
