#include "cli/flags.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "base/text_file.h"
#include "cli/console.h"
#include "io/locations/bookmarks.h"
#include "io/palettes/palette_file.h"
#include "io/palettes/style_file.h"
#include "model/scenes.h"

namespace warpbrot::cli {
namespace {

std::size_t row_of(const Setting& setting) {
  return &setting - settings_table().data();
}

std::string heading_of(Group group) {
  if (group == Group::formula) return "Formula";
  return group == Group::view ? "View" : group == Group::colour ? "Colour" : "Engine";
}

std::string help_with_default(const Setting& setting) {
  const std::string usual = setting.usual ? std::string(*setting.usual) : text_of(setting.default_value());
  return usual.empty() ? setting.help : fmt::format("{} ({})", setting.help, usual);
}

Place with_notes_printed(Place place) {
  require_consistent(place.recipe.view);
  for (const std::string& text : place.notes) note(text);
  return place;
}

}  // namespace

Option place_option(Text& place) {
  Option option{
      "PLACE", &place, "",
      fmt::format(
          "a .png, .jpg, .tif, .exr, .kfr, .f3.toml, .xpf or .par[:NAME] file, a bookmark, or a scene: {}",
          names_in(scenes()))};
  for (const Scene& scene : scenes()) option.choices.emplace_back(scene.name);
  return option;
}

Options SettingFlags::options(std::initializer_list<Group> groups) {
  Options options;
  for (const Group group : groups) {
    if (group == Group::colour) {
      options.push_back({"--style", &style_, "FILE",
                         "the colours of a saved style, a picture, a .kfr, a .kfp or a .par",
                         heading_of(group)});
      options.push_back({"--own-colours", &own_colours_, "", "draw a .kfr as Kalles Fraktaler colours it",
                         heading_of(group)});
    }
    for (const Setting& setting : settings_table()) {
      if (setting.group != group) continue;
      Given& given = given_[row_of(setting)];
      const std::string name(setting.name);
      if (!setting.is_switch()) {
        const std::string placeholder(setting.placeholder.empty() ? setting.type.placeholder
                                                                  : setting.placeholder);
        options.push_back({"--" + name, &given.value, placeholder, help_with_default(setting),
                           heading_of(group), false, setting.type.choices});
        continue;
      }
      if (!setting.help.empty())
        options.push_back({"--" + name, &given.on, "", setting.help, heading_of(group)});
      if (!setting.help_for_no.empty())
        options.push_back(
            {"--no-" + name, &given.off, "", std::string(setting.help_for_no), heading_of(group)});
    }
  }
  return options;
}

Text SettingFlags::text_for(const Setting& setting) const {
  const Given& given = given_[row_of(setting)];
  if (given.on && given.off)
    throw InputError(fmt::format("--{0} and --no-{0} contradict each other", setting.name));
  return given.on || given.off ? text_of(given.on) : given.value;
}

void SettingFlags::apply(const Setting& setting, Settings& settings) const {
  if (const Text text = text_for(setting))
    setting.type.parse(settings, {*text, fmt::format("--{}", setting.name), load_palette});
}

bool SettingFlags::has(std::string_view name) const {
  return text_for(setting_named(name)).has_value();
}

bool SettingFlags::automatic_iterations() const {
  Settings settings;
  apply(setting_named("iterations"), settings);
  return settings.automatic_iterations;
}

EngineOptions SettingFlags::engine() const {
  Settings settings;
  for (const Setting& setting : settings_table()) {
    if (!setting.type.is_in_recipe) apply(setting, settings);
  }
  static_cast<void>(settings.engine.required_backend());  // refuses a contradiction before any work
  return settings.engine;
}

Place SettingFlags::place(const Text& name) const {
  const Text size = text_for(setting_named("size"));
  const std::string chosen = name.value_or("home");
  // A scene's name wins over a file's, and that over a bookmark's.
  std::error_code ignored;
  if (find_named(scenes(), chosen) == nullptr &&
      !std::filesystem::exists(file_and_entry(chosen).first, ignored)) {
    if (std::optional<Recipe> bookmark = find_bookmark(default_bookmarks_path(), chosen))
      return laid_over({*std::move(bookmark), {}}, std::nullopt);
    throw InputError(fmt::format("{} is neither a file nor a scene ({}), nor a bookmark", in_quotes(chosen),
                                 names_in(scenes())));
  }
  Place loaded = load_place(chosen, size ? std::optional(parse_size(*size, "--size")) : std::nullopt);
  if (lower_case(chosen) == "home")
    loaded.recipe.view = at_first_view(with_formula_flags(loaded.recipe.view));
  return laid_over(std::move(loaded), find_named(scenes(), chosen) != nullptr ? std::nullopt : name);
}

View SettingFlags::with_formula_flags(View view) const {
  Settings settings;
  settings.recipe.view = std::move(view);
  for (const Setting& setting : settings_table()) {
    if (setting.group == Group::formula) apply(setting, settings);
  }
  return settings.recipe.view;
}

std::string SettingFlags::usual_scene() const {
  const View chosen = with_formula_flags({});
  for (const Scene& scene : scenes().subspan(1)) {
    if (show_one_set(scene.view(), chosen)) return std::string(scene.name);
  }
  return "home";
}

Place SettingFlags::laid_over(Place loaded, const Text& file) const {
  Settings settings{std::move(loaded.recipe)};
  for (const Setting& setting : settings_table()) {
    if (setting.group == Group::view) apply(setting, settings);
  }
  if (own_colours_ && style_) throw InputError("--own-colours and --style both choose the colours: give one");
  if (own_colours_ && !file)
    loaded.notes.emplace_back("--own-colours changes nothing for a scene or a bookmark");
  if ((own_colours_ && file && !loaded.has_own_colours) || style_) {
    std::erase_if(loaded.notes,
                  [](const std::string& text) { return text.starts_with("the file's colour settings"); });
    for (std::string& text : apply_style_file(style_.value_or(file.value_or("")), settings.recipe))
      loaded.notes.push_back(std::move(text));
  }
  for (const Setting& setting : settings_table()) {
    if (setting.type.is_in_recipe && setting.group != Group::view) apply(setting, settings);
  }
  if (has("escape-radius")) loaded.released.escape_radius.reset();
  if (has("iterations")) loaded.released.iterations.reset();
  if (has("rotate")) loaded.released.rotation.reset();
  if (has("flip")) loaded.released.flip.reset();
  return {
      .recipe = std::move(settings.recipe), .notes = std::move(loaded.notes), .released = loaded.released};
}

Place SettingFlags::checked_place(const Text& name) const {
  return with_notes_printed(place(name));
}

Recipe SettingFlags::recipe(Recipe stored) const {
  return with_notes_printed(laid_over({std::move(stored), {}}, std::nullopt)).recipe;
}

}  // namespace warpbrot::cli
