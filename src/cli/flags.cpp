#include "cli/flags.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "base/thread_pool.h"
#include "cli/console.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "io/palettes/palette_file.h"
#include "model/scenes.h"

namespace warpbrot::cli {
namespace {

Options in_group(const std::string& group, Options options) {
  for (Option& option : options) option.group = group;
  return options;
}

std::optional<Backend> parse_backend(const std::string& name) {
  for (const Backend backend : {Backend::cpu, Backend::cuda}) {
    if (lower_case(name) == name_of(backend)) return backend;
  }
  if (lower_case(name) == "auto") return std::nullopt;
  throw InputError(fmt::format("unknown back end {}: choose from auto, cuda, cpu", in_quotes(name)));
}

}  // namespace

Options ViewFlags::options() {
  return in_group("View", {{"--re", &re, "X", "real part of the centre, in decimal of any length"},
                           {"--im", &im, "Y", "imaginary part of the centre"},
                           {"--zoom", &zoom, "Z", "the view is 4 / Z high"},
                           {"--size", &size, "WxH", "in pixels (1000x1000)"},
                           {"--iterations", &iterations, "N|auto", "the iteration limit (the place's own)"},
                           {"--escape-radius", &escape_radius, "R", "at least 2 (256)"},
                           {"--rotate", &rotate, "DEGREES", "turn the camera anticlockwise"},
                           {"--flip", &flip, "", "point the imaginary axis down"},
                           {"--no-flip", &no_flip, "", "point it up, whatever the place says"}});
}

void ViewFlags::apply(View& view) const {
  if (re) view.re = parse_coordinate(*re, "--re");
  if (im) view.im = parse_coordinate(*im, "--im");
  if (zoom) view.zoom = parse_zoom(*zoom, "--zoom");
  if (size) {
    const Size pixels = parse_size(*size, "--size");
    view.width = pixels.width;
    view.height = pixels.height;
  }
  if (iterations && !automatic_iterations()) view.iterations = parse_iterations(*iterations, "--iterations");
  if (escape_radius) view.escape_radius = parse_escape_radius(*escape_radius, "--escape-radius");
  if (rotate) view.rotation = parse_degrees(*rotate, "--rotate");
  if (flip && no_flip) throw InputError("--flip and --no-flip contradict each other");
  if (flip || no_flip) view.flip = flip;
}

bool ViewFlags::automatic_iterations() const {
  return iterations && lower_case(*iterations) == "auto";
}

Options ColourFlags::options() {
  Options options{
      {"--palette", &palette, "NAME|FILE",
       names_in(builtin_palettes()) + ", a .map, .kfp or .kfr file, or colours as #rrggbb,#rrggbb,..."},
      {"--samples", &samples, "N", "samples in each pixel, for antialiasing (1)"}};
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const StyleSetting& setting = style_settings[i];
    options.push_back({fmt::format("--{}", setting.name), &settings[i], "X",
                       fmt::format("{} ({})", setting.meaning, Style().shading.*setting.member)});
  }
  return in_group("Colour", options);
}

void ColourFlags::apply(Recipe& recipe) const {
  if (palette) recipe.style.palette = load_palette(*palette);
  if (samples) recipe.samples = parse_samples(*samples, "--samples");
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const StyleSetting& setting = style_settings[i];
    if (settings[i]) {
      recipe.style.shading.*setting.member =
          parse_real(*settings[i], fmt::format("--{}", setting.name), setting.low, setting.high);
    }
  }
}

Options EngineFlags::hardware_options() {
  return in_group("Engine", {{"--backend", &backend, "NAME", "auto, cuda or cpu (auto)"},
                             {"--threads", &threads, "N", "CPU threads (one for each core)"},
                             {"--device", &device, "N", "which GPU, counting from 0 (0)"}});
}

Options EngineFlags::options() {
  return hardware_options() +
         in_group("Engine",
                  {{"--precision", &precision, "NAME", fmt::format("auto, {} (auto)", names_in(precisions))},
                   {"--kernel", &kernel, "NAME", names_in(kernel_table)},
                   {"--no-shortcuts", &no_shortcuts, "", "iterate interior points to the limit"}});
}

EngineOptions EngineFlags::read() const {
  EngineOptions options;
  if (backend) options.backend = parse_backend(*backend);
  if (kernel) options.kernel = named(kernel_table, *kernel, "kernel").kernel;
  if (threads) options.threads = static_cast<int>(parse_whole(*threads, "--threads", 1, max_threads));
  if (device) options.device = static_cast<int>(parse_whole(*device, "--device", 0, 1023));
  options.shortcuts = !no_shortcuts;
  static_cast<void>(options.required_backend());  // refuses a contradiction before any work
  return options;
}

Option PictureFlags::place_option(Text& place) {
  return {"PLACE", &place, "",
          fmt::format("a .png, .kfr, .f3.toml or .xpf file, or a scene: {}", names_in(scenes()))};
}

Place PictureFlags::place(const Text& name) const {
  const auto size = view.size ? std::optional(parse_size(*view.size, "--size")) : std::nullopt;
  Place loaded = load_place(name.value_or("home"), size);
  view.apply(loaded.recipe.view);
  colour.apply(loaded.recipe);
  if (engine.precision) loaded.recipe.precision = parse_precision(*engine.precision);
  return loaded;
}

Recipe PictureFlags::recipe(const Text& name) const {
  const Place loaded = place(name);
  for (const std::string& text : loaded.notes) note(text);
  return loaded.recipe;
}

}  // namespace warpbrot::cli
