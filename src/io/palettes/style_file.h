// A style apart from any place.
#pragma once

#include <string>
#include <vector>

#include "model/recipe.h"

namespace warpbrot {

// JSON, as described in docs/formats.md.
std::string style_file_text(Style style);

// From such a file, a Warpbrot picture, or a Kalles Fraktaler .kfr or .kfp. What was fitted there is fitted
// here, to the recipe's own census if it has one. Returns notes. Throws InputError, and then changes nothing.
std::vector<std::string> apply_style_file(const std::string& path, Recipe& recipe);

}  // namespace warpbrot
