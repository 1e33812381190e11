#include "io/palettes/style_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <optional>

#include "base/text.h"
#include "base/text_file.h"
#include "io/locations/foreign.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "io/palettes/kf_colours.h"
#include "model/colour_settings.h"
#include "model/fit.h"

namespace warpbrot {
namespace {

// Empty if the style is that of a place in it.
std::optional<std::vector<std::string>> read_style(const std::string& name, Recipe& recipe) {
  const auto [path, entry] = file_and_entry(name);
  std::ifstream file = open_input(path);
  std::string start(8, '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  if (starts_a_picture(start) || !entry.empty()) return std::nullopt;
  const std::string text = without_paste_marks(read_text(file, start));
  if (trimmed(text).starts_with('{')) {
    recipe.style = recipe_from_text(text, colour_settings()).style;
    return std::vector<std::string>();
  }
  const std::optional<ForeignFormat> format = foreign_format_of(text);
  if (format == ForeignFormat::par) return std::nullopt;
  if (format != ForeignFormat::kfr)
    throw InputError(
        "it is not a style, a Warpbrot picture, a .kfr, a .kfp or a .par; a palette goes to --palette");
  return apply_kf_colours(text, recipe);
}

std::vector<std::string> take_style_of_place(const std::string& path, Recipe& recipe) {
  const Place place = load_place("./" / std::filesystem::path(path));
  if (!place.kf_text.empty()) return apply_kf_colours(place.kf_text, recipe);
  Style unset;
  leave_to_fit(unset);
  if (place.recipe.style == unset)
    throw InputError(fmt::format("{} has no colour settings that Warpbrot reads", in_quotes(path)));
  recipe.style = place.recipe.style;
  return {};
}

}  // namespace

std::string style_file_text(Style style) {
  style.census.reset();
  return recipe_to_text({{}, std::move(style), 1, {}}, colour_settings()) + '\n';
}

std::vector<std::string> apply_style_file(const std::string& path, Recipe& recipe) {
  Recipe styled = recipe;
  std::optional<std::vector<std::string>> notes;
  try {
    notes = read_style(path, styled);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(path),
                                 replaced(cause.what(), "its location", "the style")));
  }
  if (!notes) notes = take_style_of_place(path, styled);
  const Texture texture = styled.style.shading.texture();
  const bool has_its_census = texture.kind == TextureKind::none || texture == recipe.style.shading.texture();
  styled.style.census = has_its_census ? recipe.style.census : std::nullopt;
  refit(styled.style);
  recipe = std::move(styled);
  return *notes;
}

}  // namespace warpbrot
