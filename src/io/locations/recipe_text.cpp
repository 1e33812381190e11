#include "io/locations/recipe_text.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace warpbrot {
namespace {

using Json = nlohmann::ordered_json;

std::string key_of(const StyleSetting& setting) {
  return replaced(setting.name, "-", "_");
}

const Json& member(const Json& object, const std::string& key, bool (Json::*is_right_kind)() const) {
  if (!object.contains(key)) throw InputError(fmt::format("its location has no '{}'", key));
  if (!(object[key].*is_right_kind)())
    throw InputError(fmt::format("'{}' in its location is of the wrong type", key));
  return object[key];
}

std::string text_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_string).get<std::string>();
}

// As text, so that it passes through the same reader and limits as a flag.
std::string number_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_number).dump();
}

View read_view(const Json& json) {
  const auto side = [&](const char* key) {
    return static_cast<int>(parse_whole(number_at(json, key), key, 1, limits::side));
  };
  return {.re = parse_coordinate(text_at(json, "re"), "re"),
          .im = parse_coordinate(text_at(json, "im"), "im"),
          .zoom = parse_zoom(text_at(json, "zoom"), "zoom"),
          .width = side("width"),
          .height = side("height"),
          .rotation = parse_degrees(number_at(json, "rotate"), "rotate"),
          .flip = member(json, "flip", &Json::is_boolean).get<bool>(),
          .iterations = parse_iterations(number_at(json, "iterations"), "iterations"),
          .escape_radius = parse_escape_radius(number_at(json, "escape_radius"), "escape_radius")};
}

Style read_style(const Json& json) {
  Style style;
  style.palette = {text_at(json, "palette"), {}};
  for (const Json& key : member(json, "colours", &Json::is_array))
    style.palette.keys.push_back(parse_colour(key.is_string() ? key.get<std::string>() : key.dump()));
  if (style.palette.keys.empty()) throw InputError("its palette has no colours");
  for (const StyleSetting& setting : style_settings) {
    style.shading.*setting.member =
        parse_real(number_at(json, key_of(setting)), key_of(setting), setting.low, setting.high);
  }
  return style;
}

}  // namespace

std::optional<Precision> parse_precision(std::string_view name) {
  if (lower_case(name) == "auto") return std::nullopt;
  if (const PrecisionInfo* found = find_named(precisions, name)) return found->precision;
  throw InputError(
      fmt::format("unknown precision {}: choose from auto, {}", in_quotes(name), names_in(precisions)));
}

std::string recipe_to_text(const Recipe& recipe) {
  const View& view = recipe.view;
  Json json{{"format", recipe_format},
            {"re", view.re.text()},
            {"im", view.im.text()},
            {"zoom", view.zoom.text()},
            {"width", view.width},
            {"height", view.height},
            {"rotate", view.rotation},
            {"flip", view.flip},
            {"iterations", view.iterations},
            {"escape_radius", view.escape_radius},
            {"precision", recipe.precision ? info(*recipe.precision).name : "auto"},
            {"samples", recipe.samples},
            {"palette", recipe.style.palette.name},
            {"colours", Json::array()}};
  for (const std::uint32_t key : recipe.style.palette.keys) json["colours"].push_back(colour_text(key));
  for (const StyleSetting& setting : style_settings)
    json[key_of(setting)] = recipe.style.shading.*setting.member;
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Recipe recipe_from_text(std::string_view text) {
  // Deeper values are dropped while parsing: copying a deep tree would overflow the stack.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 2; };
  const Json json = Json::parse(text, shallow, false);
  if (!json.is_object()) throw InputError("its location is damaged: it is not valid JSON");
  const std::uint64_t format = parse_whole(number_at(json, "format"), "format", 1, 1'000'000);
  if (format > recipe_format) {
    throw InputError(fmt::format("it has format {} and this Warpbrot reads up to {}: use a newer Warpbrot",
                                 format, recipe_format));
  }
  return {read_view(json), read_style(json), parse_samples(number_at(json, "samples"), "samples"),
          parse_precision(text_at(json, "precision"))};
}

}  // namespace warpbrot
