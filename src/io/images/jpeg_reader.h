#pragma once

#include <istream>
#include <string_view>

#include "io/images/picture_comments.h"

namespace warpbrot {

constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

// Walks the segments up to the pixels, which needs no library. `start` has been read from `file` already.
PictureComments read_jpeg_comments(std::istream& file, std::string_view start);

}  // namespace warpbrot
