// GIMP's gradients, which Krita uses too. The reader throws InputError, with the line.
#pragma once

#include <string_view>

#include "model/palette.h"

namespace warpbrot {

// Each segment is sampled as GIMP blends it, into stops. Opacity is ignored.
Palette read_ggr(std::string_view text);

}  // namespace warpbrot
