// Kalles Fraktaler's colour settings, as a style.
#pragma once

#include "io/locations/place.h"

namespace warpbrot {

// From a .kfr or .kfp. Its distances and slopes go by the picture's width, so the style is for the view's
// shape. Returns what is ignored, as notes. Throws InputError, with the line.
std::vector<std::string> apply_kf_colours(std::string_view text, Recipe& recipe);

}  // namespace warpbrot
