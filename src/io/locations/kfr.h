// Kalles Fraktaler's locations.
#pragma once

#include "io/locations/place.h"

namespace warpbrot {

// Throws InputError, with the line.
Place read_kfr(std::string_view text);

std::string kfr_text(const Recipe& recipe);

}  // namespace warpbrot
