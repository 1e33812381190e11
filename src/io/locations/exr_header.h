// The attributes in which an EXR holds its location.
#pragma once

#include <optional>
#include <string>

#include "io/images/exr_writer.h"
#include "model/recipe.h"

namespace warpbrot {

constexpr int exr_field_format = 1;

namespace exr_attribute {
constexpr const char* recipe = "Warpbrot";
constexpr const char* field_format = "WarpbrotField";
constexpr const char* census = "WarpbrotCensus";
constexpr const char* fraktaler_3 = "Fraktaler3";
constexpr const char* kalles_fraktaler = "KallesFraktaler2+";
constexpr const char* limit = "Iterations";
constexpr const char* bias = "IterationsBias";
}  // namespace exr_attribute

// `census` is of this very view, which the recipe's need not be.
ExrAttributes exr_attributes_for(const Recipe& recipe, const Census& census, std::optional<int> dpi);

// The keys that a recipe has for it.
std::string census_to_text(const Census& census);
// Throws InputError.
Census census_from_text(std::string_view text);

}  // namespace warpbrot
