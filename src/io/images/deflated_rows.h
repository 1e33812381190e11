// Rows of RGB as TIFF compresses them: each value less its left neighbour, in a zlib stream.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/image.h"

namespace warpbrot {

// The first `rows` rows.
std::vector<std::string> deflate_rows(const Image& image, int rows);

// Of 8 bits. Throws Error unless it fills `rgb` exactly.
void inflate_row(std::string_view deflated, std::span<std::uint8_t> rgb);

}  // namespace warpbrot
