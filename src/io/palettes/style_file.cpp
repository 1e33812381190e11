#include "io/palettes/style_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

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

// Text has none of these, in any encoding, at its start.
bool is_a_picture(const std::string& path) {
  std::string start(4, '\0');
  open_input(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  return std::ranges::any_of(std::array{"\x89PNG", "\xff\xd8", "II*", "II+", "MM", "\x76\x2f\x31\x01"},
                             [&](std::string_view mark) { return start.starts_with(mark); });
}

std::vector<std::string> read_style(const std::string& path, Recipe& recipe) {
  std::ifstream file = open_input(path);
  const std::string text = without_paste_marks(read_text(file));
  if (trimmed(text).starts_with('{')) {
    recipe.style = recipe_from_text(text, colour_settings()).style;
    return {};
  }
  if (foreign_format_of(text) != ForeignFormat::kfr)
    throw InputError("it is not a style, a Warpbrot picture, a .kfr or a .kfp; a palette goes to --palette");
  return apply_kf_colours(text, recipe);
}

std::vector<std::string> take_picture_style(const std::string& path, Recipe& recipe) {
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
  std::vector<std::string> notes;
  bool is_picture = false;
  try {
    is_picture = is_a_picture(path);
    if (!is_picture) notes = read_style(path, styled);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(path),
                                 replaced(cause.what(), "its location", "the style")));
  }
  if (is_picture) notes = take_picture_style(path, styled);
  const Texture texture = styled.style.shading.texture();
  const bool has_its_census = texture.kind == TextureKind::none || texture == recipe.style.shading.texture();
  styled.style.census = has_its_census ? recipe.style.census : std::nullopt;
  refit(styled.style);
  recipe = std::move(styled);
  return notes;
}

}  // namespace warpbrot
