// XaoS's position files.
#pragma once

#include "io/locations/place.h"

namespace warpbrot {

// The file gives a box that must fit in the picture, so the zoom depends on `size`. Throws InputError, with
// the line.
Place read_xpf(std::string_view text, Size size);

}  // namespace warpbrot
