// Reads back a PNG that Warpbrot wrote.
#pragma once

#include <optional>
#include <string_view>

#include "model/image.h"

namespace warpbrot {

// Whether every chunk is there, with the right checksum.
bool is_whole_png(std::string_view bytes);

std::optional<Image> decode_own_png(std::string_view bytes);

}  // namespace warpbrot
