// A recipe as the comments of a JPEG, which are short, or as the description of a TIFF.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/recipe.h"

namespace warpbrot {

// Each is numbered, so that a lost one is noticed and other programs' comments do no harm.
std::vector<std::string> recipe_comments(const Recipe& recipe, std::size_t longest = std::string::npos);

// Empty if none of them is Warpbrot's. Throws InputError.
std::optional<Recipe> recipe_in_comments(std::span<const std::string> comments);

}  // namespace warpbrot
