// A recipe's stored form.
#pragma once

#include <string>
#include <string_view>

#include "io/images/png_text.h"
#include "model/settings.h"

namespace warpbrot {

constexpr std::string_view recipe_keyword = "Warpbrot";
// A recipe that the first release would draw alike is still written as format 1.
constexpr int recipe_format = 2;

// JSON in plain ASCII, as described in docs/formats.md.
std::string recipe_to_text(const Recipe& recipe, const SettingTable& table = settings_table());
// Throws InputError.
Recipe recipe_from_text(std::string_view text, const SettingTable& table = settings_table());

inline std::vector<PngText> png_texts_for(const Recipe& recipe) {
  return {{std::string(recipe_keyword), recipe_to_text(recipe)}};
}

}  // namespace warpbrot
