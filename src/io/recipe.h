// All that decides a picture's pixels, and its stored form.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "colour/style.h"
#include "core/precision.h"
#include "core/view.h"
#include "io/png_text.h"

namespace warpbrot {

struct Recipe {
  View view;
  Style style;
  int samples = 1;
  std::optional<Precision> precision;  // empty means auto

  bool operator==(const Recipe&) const = default;
};

// "auto" gives an empty result. Throws InputError.
std::optional<Precision> parse_precision(std::string_view name);

constexpr std::string_view recipe_keyword = "Warpbrot";
constexpr int recipe_format = 1;

// JSON in plain ASCII, as described in docs/formats.md.
std::string recipe_to_text(const Recipe& recipe);
// Throws InputError.
Recipe recipe_from_text(std::string_view text);

inline std::vector<PngText> png_texts_for(const Recipe& recipe) {
  return {{std::string(recipe_keyword), recipe_to_text(recipe)}};
}

}  // namespace warpbrot
