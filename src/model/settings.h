// The one table of what a user can set. The flags, the C API, the stored recipe, the copied command, the
// reports and the window's panels are all made from it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "model/engine_options.h"
#include "model/recipe.h"

namespace warpbrot {

struct Settings {
  Recipe recipe = {};
  EngineOptions engine = {};
  bool automatic_iterations = false;  // the recipe's limit is still to be chosen
};

using SettingValue =
    std::variant<bool, std::uint64_t, double, std::string, std::vector<std::string>, std::vector<double>>;

// What the setting's parser reads back. A list is joined by commas.
std::string text_of(const SettingValue& value);

struct SettingInput {
  std::string_view text;
  std::string_view what;  // the name that an error gives it, such as "--zoom"
  // A door that may open files passes load_palette().
  std::function<Palette(const std::string&)> read_palette = parse_palette;
};

// How a setting is read and printed. model/setting_types.h makes one from a pointer to a member.
struct SettingType {
  std::string placeholder;  // for the value, in the help
  // Throws InputError, and then changes nothing.
  std::function<void(Settings&, const SettingInput&)> parse;
  std::function<SettingValue(const Settings&)> value;
  bool is_in_recipe = true;
  bool may_be_negative = false;
  std::vector<std::string> choices = {};  // to offer; the parser may take more
};

// A setting's control in the window: a check box, a slider, a list or a field for a number, by its type.
struct Control {
  std::string_view label = {};       // if not the setting's name
  std::optional<Range> slider = {};  // the part of its range that is useful by hand
  bool logarithmic = false;
  std::vector<std::string> choices = {};  // if not the type's
};

enum class Group { view, formula, colour, hardware, method };

// When a setting of the recipe is written. Whatever is added after a release must be left out at its default,
// so that the release's files still open, and its unfinished work is still recognised.
enum class Written { unless_default, always_stored, always_stored_and_copied };

struct Setting {
  std::string_view name;  // the flag is --NAME
  Group group;
  SettingType type;
  std::string help = {};
  std::string_view help_for_no = {};  // a switch has --NAME if it has `help`, and --no-NAME if it has this
  std::optional<std::string_view> usual = {};  // the default in words, if its value will not do for the help
  std::string_view placeholder = {};           // if not the type's
  Written written = Written::unless_default;
  std::optional<Control> control = {};
  bool in_library = true;
  std::vector<Setting> stored_as = {};  // if a file holds it under other keys

  [[nodiscard]] SettingValue default_value() const;
  [[nodiscard]] bool is_switch() const { return std::holds_alternative<bool>(default_value()); }
  [[nodiscard]] bool is_at_default(const Settings& settings) const {
    return type.value(settings) == default_value();
  }
  [[nodiscard]] bool is_in_first_format() const;
  // In JSON.
  [[nodiscard]] std::string key() const;
  // `stored_as`, or else the setting itself.
  [[nodiscard]] std::span<const Setting> stored_parts() const {
    return stored_as.empty() ? std::span(this, 1) : std::span(stored_as);
  }
};

using SettingTable = std::vector<Setting>;

// In the order in which users meet them.
const SettingTable& settings_table();

// Those of the recipe, in an order that never changes, since unfinished work is known by its recipe's text.
std::vector<const Setting*> in_stored_order(const SettingTable& table = settings_table());

// Throws InputError for an unknown name.
const Setting& setting_named(std::string_view name);

}  // namespace warpbrot
