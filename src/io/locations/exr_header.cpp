#include "io/locations/exr_header.h"

#include <climits>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "io/images/exr_field.h"
#include "io/locations/f3_toml.h"
#include "io/locations/kfr.h"
#include "io/locations/recipe_text.h"

namespace warpbrot {

ExrAttributes exr_attributes_for(const Recipe& recipe, const Census& census, std::optional<int> dpi) {
  ExrAttributes attributes{{exr_attribute::recipe, recipe_to_text(recipe)},
                           {exr_attribute::field_format, exr_field_format},
                           {exr_attribute::census, census_to_text(census)},
                           {exr_attribute::bias, exr_count_bias}};
  // Neither program has Julia sets.
  if (!recipe.view.formula().is_julia) {
    attributes.emplace(exr_attribute::fraktaler_3, f3_toml_text(recipe));
    attributes.emplace(exr_attribute::kalles_fraktaler, kfr_text(recipe));
  }
  const std::uint64_t limit = recipe.view.iterations;
  if (limit + exr_count_bias < INT_MAX)
    attributes.emplace(exr_attribute::limit, static_cast<int>(limit));
  else
    attributes.emplace(exr_attribute::limit, std::to_string(limit));
  if (dpi) attributes.emplace("xDensity", static_cast<float>(*dpi));
  return attributes;
}

std::string census_to_text(const Census& census) {
  Recipe holder;
  holder.style.census = census;
  const auto all = nlohmann::ordered_json::parse(recipe_to_text(holder));
  nlohmann::ordered_json kept;
  for (const auto& [key, value] : all.items()) {
    if (key.starts_with("census")) kept[key] = value;
  }
  return kept.dump();
}

Census census_from_text(std::string_view text) {
  const auto shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth <= 2; };
  const auto stored = nlohmann::ordered_json::parse(text, shallow, false);
  auto all = nlohmann::ordered_json::parse(recipe_to_text({}));
  if (stored.is_object()) all.update(stored);
  const std::optional<Census> census = recipe_from_text(all.dump()).style.census;
  if (!census) throw InputError("its census is damaged");
  return *census;
}

}  // namespace warpbrot
