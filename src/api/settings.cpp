#include "api/settings.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <array>
#include <optional>
#include <utility>

#include "base/text.h"
#include "base/thread_pool.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "io/palettes/palette_file.h"

namespace warpbrot::api {
namespace {

template <typename Value>
struct Choice {
  std::string_view name;
  Value value;
};

constexpr std::array<Choice<bool>, 2> truths{{{"true", true}, {"false", false}}};
constexpr std::array<Choice<std::optional<Backend>>, 3> backends{
    {{"auto", std::nullopt}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}}};

struct Input {
  std::string_view name;
  std::string_view text;

  [[nodiscard]] bool is_auto() const { return lower_case(text) == "auto"; }
  [[nodiscard]] bool truth() const { return named(truths, text, fmt::format("value of {}", name)).value; }
  [[nodiscard]] int whole(int low, int high) const {
    return static_cast<int>(parse_whole(text, name, low, high));
  }
};

struct Setter {
  std::string_view name;
  void (*apply)(Settings&, Input);
};

constexpr auto setters = std::to_array<Setter>({
    {"re", [](Settings& to, Input in) { to.recipe.view.re = parse_coordinate(in.text, in.name); }},
    {"im", [](Settings& to, Input in) { to.recipe.view.im = parse_coordinate(in.text, in.name); }},
    {"zoom", [](Settings& to, Input in) { to.recipe.view.zoom = parse_zoom(in.text, in.name); }},
    {"iterations",
     [](Settings& to, Input in) {
       if (!in.is_auto()) to.recipe.view.iterations = parse_iterations(in.text, in.name);
       to.automatic_iterations = in.is_auto();
     }},
    {"escape-radius",
     [](Settings& to, Input in) { to.recipe.view.escape_radius = parse_escape_radius(in.text, in.name); }},
    {"rotate", [](Settings& to, Input in) { to.recipe.view.rotation = parse_degrees(in.text, in.name); }},
    {"flip", [](Settings& to, Input in) { to.recipe.view.flip = in.truth(); }},
    {"palette", [](Settings& to, Input in) { to.recipe.style.palette = load_palette(std::string(in.text)); }},
    {"samples", [](Settings& to, Input in) { to.recipe.samples = parse_samples(in.text, in.name); }},
    {"precision", [](Settings& to, Input in) { to.recipe.precision = parse_precision(in.text); }},
    {"backend",
     [](Settings& to, Input in) { to.engine.backend = named(backends, in.text, "back end").value; }},
    {"kernel",
     [](Settings& to, Input in) {
       to.engine.kernel =
           in.is_auto() ? std::nullopt : std::optional(named(kernel_table, in.text, in.name).kernel);
     }},
    {"shortcuts", [](Settings& to, Input in) { to.engine.shortcuts = in.truth(); }},
    {"threads", [](Settings& to, Input in) { to.engine.threads = in.whole(1, max_threads); }},
    {"device", [](Settings& to, Input in) { to.engine.device = in.whole(0, 1023); }},
});

}  // namespace

std::vector<std::string> Settings::set(std::string_view name, std::string_view value) {
  if (lower_case(name) == "place") {
    Place place = load_place(std::string(value));
    recipe = std::move(place.recipe);
    automatic_iterations = false;
    return std::move(place.notes);
  }
  if (const Setter* setter = find_named(setters, name)) {
    setter->apply(*this, {setter->name, value});
  } else if (const StyleSetting* style = find_named(style_settings, name)) {
    recipe.style.shading.*style->member = parse_real(value, style->name, style->low, style->high);
  } else {
    throw InputError(fmt::format("unknown setting {}: choose from place, {}, {}", in_quotes(name),
                                 names_in(setters), names_in(style_settings)));
  }
  return {};
}

}  // namespace warpbrot::api
