#include "api/settings.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "io/locations/place.h"
#include "io/palettes/palette_file.h"
#include "io/palettes/style_file.h"
#include "model/scenes.h"

namespace warpbrot::api {

std::vector<std::string> set(GivenSettings& settings, std::string_view name, std::string_view value) {
  if (lower_case(name) == "place") {
    Place place = load_place(std::string(value));
    settings.recipe = std::move(place.recipe);
    settings.automatic_iterations = false;
    settings.placed.clear();
    if (lower_case(value) != "home") settings.placed = {"re", "im", "zoom"};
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
  if (setting->group == Group::view) settings.placed.insert(setting->name);
  if (setting->group == Group::formula) {
    View& view = settings.recipe.view;
    const View first = at_first_view(view);
    for (const auto& [part, member] :
         {std::pair{"re", &View::re}, {"im", &View::im}, {"zoom", &View::zoom}}) {
      if (!settings.placed.contains(part)) view.*member = first.*member;
    }
  }
  return {};
}

}  // namespace warpbrot::api
