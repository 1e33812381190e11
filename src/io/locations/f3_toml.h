// Fraktaler 3's parameter files.
#pragma once

#include "io/locations/place.h"

namespace warpbrot {

// Throws InputError, with the line.
Place read_f3_toml(std::string_view text);

std::string f3_toml_text(const Recipe& recipe);

}  // namespace warpbrot
