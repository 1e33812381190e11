#include "model/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/colour_settings.h"
#include "model/setting_types.h"

namespace warpbrot {
namespace {

using namespace setting_types;

SettingType size_type() {
  return {"WxH",
          [](Settings& to, const SettingInput& in) {
            const Size size = parse_size(in.text, in.what);
            to.recipe.view.width = size.width;
            to.recipe.view.height = size.height;
          },
          [](const Settings& from) {
            return fmt::format("{}x{}", from.recipe.view.width, from.recipe.view.height);
          }};
}

SettingType iterations_type() {
  return {.placeholder = "N|auto",
          .parse =
              [](Settings& to, const SettingInput& in) {
                const bool automatic = lower_case(in.text) == "auto";
                if (!automatic) to.recipe.view.iterations = parse_iterations(in.text, in.what);
                to.automatic_iterations = automatic;
              },
          .value = [](const Settings& from) { return from.recipe.view.iterations; },
          .choices = {"auto"}};
}

// A recipe that is adaptive with 1 sample stands for the usual 16, so asking a place for 1 must end that.
SettingType samples_type() {
  SettingType type = whole(&Recipe::samples, 1, limits::samples);
  type.parse = [parse = type.parse](Settings& to, const SettingInput& in) {
    parse(to, in);
    if (to.recipe.samples == 1) to.recipe.adaptive = false;
  };
  return type;
}

constexpr std::array<Choice<Backend>, 2> backends{
    {{name_of(Backend::cuda), Backend::cuda}, {name_of(Backend::cpu), Backend::cpu}}};

SettingType family_type() {
  SettingType type = one_of(&View::family, "formula",
                            std::vector<Choice<Family>>{{"mandelbrot", Family::mandelbrot},
                                                        {"burning-ship", Family::burning_ship},
                                                        {"tricorn", Family::tricorn}});
  type.parse = [parse = type.parse](Settings& to, const SettingInput& in) {
    if (lower_case(in.text) == "julia")
      throw InputError("every formula has Julia sets: choose one with julia-re and julia-im");
    parse(to, in);
  };
  return type;
}

constexpr std::string_view no_julia = "none";

SettingType julia_type(std::optional<Decimal> View::*part) {
  SettingType type = of_member(
      part, "X",
      [](const SettingInput& in) {
        return lower_case(in.text) == no_julia ? std::nullopt
                                               : std::optional(parse_coordinate(in.text, in.what));
      },
      [](const std::optional<Decimal>& value) { return value ? value->text() : std::string(no_julia); });
  type.may_be_negative = true;
  return type;
}

std::vector<std::string> every_power() {
  std::vector<std::string> powers;
  for (int power = 2; power <= highest_power; ++power) powers.push_back(std::to_string(power));
  return powers;
}

constexpr auto first_format = std::to_array<std::string_view>(
    {"re", "im", "zoom", "size", "rotate", "flip", "iterations", "escape-radius", "precision", "samples",
     "palette", "density", "offset", "edges", "light", "light-angle"});

SettingTable make_table() {
  using enum Group;
  using enum Written;
  SettingTable table{
      {.name = "re",
       .group = view,
       .type = exact(&View::re, parse_coordinate, Sign::any),
       .help = "real part of the centre, in decimal of any length",
       .usual = "",
       .written = always_stored_and_copied},
      {.name = "im",
       .group = view,
       .type = exact(&View::im, parse_coordinate, Sign::any),
       .help = "imaginary part of the centre",
       .usual = "",
       .placeholder = "Y",
       .written = always_stored_and_copied},
      {.name = "zoom",
       .group = view,
       .type = exact(&View::zoom, parse_zoom, Sign::positive),
       .help = "the view is 4 / Z high",
       .usual = "",
       .placeholder = "Z",
       .written = always_stored_and_copied},
      {.name = "size",
       .group = view,
       .type = size_type(),
       .help = "in pixels",
       .written = always_stored_and_copied,
       .in_library = false,  // there it is an argument of each render
       .stored_as = {{"width", view, whole(&View::width, 1, limits::side)},
                     {"height", view, whole(&View::height, 1, limits::side)}}},
      {.name = "iterations",
       .group = view,
       .type = iterations_type(),
       .help = "the iteration limit",
       .usual = "the place's own",
       .written = always_stored_and_copied,
       .control = Control{.label = "limit"}},
      {.name = "escape-radius",
       .group = view,
       .type = real(&View::escape_radius, limits::escape_radius),
       .help = "at least 2",
       .placeholder = "R",
       .written = always_stored},
      {.name = "rotate",
       .group = view,
       .type = real(&View::rotation, limits::degrees),
       .help = "turn the camera anticlockwise",
       .usual = "",
       .placeholder = "DEGREES",
       .written = always_stored},
      {.name = "flip",
       .group = view,
       .type = on_or_off(&View::flip),
       .help = "point the imaginary axis down",
       .help_for_no = "point it up, whatever the place says",
       .written = always_stored},
      {.name = "stretch",
       .group = view,
       .type = real(&View::stretch, limits::stretch),
       .help = "see F times as far in one direction, and 1 / F across it",
       .placeholder = "F",
       .control = Control{.slider = Range{0.01, 100}, .logarithmic = true}},
      {.name = "stretch-angle",
       .group = view,
       .type = real(&View::stretch_angle, limits::degrees),
       .help = "that direction, anticlockwise from the real axis",
       .placeholder = "DEGREES",
       .control = Control{.label = "stretch angle", .slider = Range{-90, 90}}},

      {.name = "formula",
       .group = formula,
       .type = family_type(),
       .help = "mandelbrot, burning-ship or tricorn",
       .control = Control()},
      {.name = "power",
       .group = formula,
       .type = whole(&View::power, 2, highest_power),
       .help = fmt::format("of z, from 2 to {}", highest_power),
       .control = Control{.choices = every_power()}},
      {.name = "julia-re",
       .group = formula,
       .type = julia_type(&View::julia_re),
       .help = "draw the Julia set of the c with this real part"},
      {.name = "julia-im",
       .group = formula,
       .type = julia_type(&View::julia_im),
       .help = "and this imaginary part",
       .placeholder = "Y"},

      {.name = "precision",
       .group = method,
       .type = auto_or_one_of(&Recipe::precision, "precision", precisions, &PrecisionInfo::precision),
       .help = "auto, " + names_in(precisions),
       .written = always_stored,
       .control = Control()},

      {.name = "samples",
       .group = colour,
       .type = samples_type(),
       .help = "samples in each pixel, for antialiasing",
       .written = always_stored,
       .control = Control{.choices = {"1", "2", "4", "9", "16"}}},
      {.name = "adaptive",
       .group = colour,
       .type = on_or_off(&Recipe::adaptive),
       .help = "take samples only where they change the pixel, for the look of --samples (then 16)",
       .help_for_no = "take them evenly, whatever the place says"},

      {.name = "backend",
       .group = hardware,
       .type = auto_or_one_of(&EngineOptions::backend, "back end", backends, &Choice<Backend>::value),
       .help = "auto, cuda or cpu"},
      {.name = "threads",
       .group = hardware,
       .type = whole(&EngineOptions::threads, 1, 4096),
       .help = "CPU threads",
       .usual = "one for each core"},
      {.name = "device",
       .group = hardware,
       .type = whole(&EngineOptions::device, 0, 1023),
       .help = "which GPU, counting from 0"},
      {.name = "kernel",
       .group = method,
       .type = auto_or_one_of(&EngineOptions::kernel, "kernel", kernel_table, &KernelInfo::kernel),
       .help = "auto, " + names_in(kernel_table),
       .control = Control()},
      {.name = "shortcuts",
       .group = method,
       .type = on_or_off(&EngineOptions::shortcuts),
       .help_for_no = "iterate interior points to the limit",
       .control = Control{.label = "interior shortcuts"}},
      {.name = "cache",
       .group = hardware,
       .type = on_or_off(&EngineOptions::cache),
       .help_for_no = "neither read nor write deep reference orbits on disk"},
  };
  const SettingTable colours = colour_settings();
  table.insert(std::ranges::find(table, "samples", &Setting::name), colours.begin(), colours.end());
  return table;
}

}  // namespace

std::string text_of(const SettingValue& value) {
  return std::visit(
      []<typename T>(const T& typed) {
        if constexpr (std::is_same_v<T, std::vector<std::string>> || std::is_same_v<T, std::vector<double>>) {
          return fmt::format("{}", fmt::join(typed, ","));
        } else {
          return fmt::format("{}", typed);
        }
      },
      value);
}

SettingValue Setting::default_value() const {
  static const Settings defaults;
  return type.value(defaults);
}

bool Setting::is_in_first_format() const {
  return std::ranges::count(first_format, name) > 0;
}

std::string Setting::key() const {
  return replaced(name, "-", "_");
}

const SettingTable& settings_table() {
  static const SettingTable table = make_table();
  return table;
}

std::vector<const Setting*> in_stored_order(const SettingTable& table) {
  std::vector<const Setting*> stored;
  for (const Setting& setting : table) {
    if (setting.type.is_in_recipe) stored.push_back(&setting);
  }
  std::ranges::sort(stored, {}, [&](const Setting* setting) {
    // Reading any other would count as giving it, and end its fitting.
    return std::tuple(setting->name == "fit", std::ranges::find(first_format, setting->name), setting->name);
  });
  return stored;
}

const Setting& setting_named(std::string_view name) {
  return named(settings_table(), name, "setting");
}

}  // namespace warpbrot
