#include "api/settings.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "io/locations/place.h"
#include "io/palettes/palette_file.h"
#include "io/palettes/style_file.h"

namespace warpbrot::api {

std::vector<std::string> set(Settings& settings, std::string_view name, std::string_view value) {
  if (lower_case(name) == "place") {
    Place place = load_place(std::string(value));
    settings.recipe = std::move(place.recipe);
    settings.automatic_iterations = false;
    return std::move(place.notes);
  }
  if (lower_case(name) == "style") return apply_style_file(std::string(value), settings.recipe);
  const Setting* const setting = find_named(settings_table(), name);
  if (setting == nullptr || !setting->in_library) {
    SettingTable offered = settings_table();
    std::erase_if(offered, [](const Setting& each) { return !each.in_library; });
    throw InputError(
        fmt::format("unknown setting {}: choose from place, style, {}", in_quotes(name), names_in(offered)));
  }
  setting->type.parse(settings, {value, setting->name, load_palette});
  return {};
}

}  // namespace warpbrot::api
