#include "io/locations/recipe_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpbrot {
namespace {

using Json = nlohmann::ordered_json;

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// As text, so that it passes through the same parser and limits as a flag. It must be of the type of `like`.
std::string text_at(const Json& object, const std::string& key, const SettingValue& like) {
  if (!object.contains(key)) throw InputError(fmt::format("its location has no '{}'", key));
  const Json& value = object[key];
  const Json wanted = std::visit([](const auto& typed) { return Json(typed); }, like);
  if (wanted.is_number() ? !value.is_number() : value.type() != wanted.type())
    throw InputError(fmt::format("'{}' in its location is of the wrong type", key));
  if (!value.is_array()) return plain_text(value);
  std::vector<std::string> items(value.size());
  std::transform(value.begin(), value.end(), items.begin(), plain_text);
  return text_of(items);
}

}  // namespace

std::string recipe_to_text(const Recipe& recipe, const SettingTable& table) {
  const Settings settings{recipe};
  Json json{{"format", 1}};
  for (const Setting* setting : in_stored_order(table)) {
    if (setting->written == Written::unless_default && setting->is_at_default(settings)) continue;
    if (!setting->is_in_first_format() && setting->name != "fit") json["format"] = recipe_format;
    for (const Setting& part : setting->stored_parts())
      std::visit([&](const auto& value) { json[part.key()] = value; }, part.type.value(settings));
  }
  if (!recipe.style.palette.positions.empty()) json["format"] = recipe_format;
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Recipe recipe_from_text(std::string_view text, const SettingTable& table) {
  // Deeper values are dropped while parsing: copying a deep tree would overflow the stack.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 2; };
  const Json json = Json::parse(text, shallow, false);
  if (!json.is_object()) throw InputError("its location is damaged: it is not valid JSON");
  const std::uint64_t format = parse_whole(text_at(json, "format", std::uint64_t{1}), "format", 1, 1'000'000);
  if (format > recipe_format) {
    throw InputError(fmt::format("it has format {} and this Warpbrot reads up to {}: use a newer Warpbrot",
                                 format, recipe_format));
  }
  Settings settings;
  for (const Setting* setting : in_stored_order(table)) {
    for (const Setting& part : setting->stored_parts()) {
      const std::string key = part.key();
      if (setting->written == Written::unless_default && !json.contains(key)) continue;
      part.type.parse(settings, {text_at(json, key, part.default_value()), key});
    }
  }
  require_consistent(settings.recipe.view);
  return settings.recipe;
}

}  // namespace warpbrot
