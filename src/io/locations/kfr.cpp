#include "io/locations/kfr.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/lines.h"
#include "base/text.h"
#include "io/locations/foreign.h"
#include "io/locations/kf_settings.h"

namespace warpbrot {
namespace {

constexpr int custom_radius_preset = 3;

// Empty if the key is absent. `parse` takes the text and the key.
template <typename Parse>
auto value_of(const KfSettings& settings, std::string_view key, Parse parse) {
  const KfSettings::Entry* entry = settings.find(key);
  using Value = std::optional<decltype(parse(key, key))>;
  return entry == nullptr ? Value() : Value(at_line(entry->line, [&] { return parse(entry->value, key); }));
}

double number(const KfSettings& settings, std::string_view key, double usual) {
  const auto parse = [](std::string_view text, std::string_view what) {
    return parse_real(text, what, -1e300, 1e300);
  };
  return value_of(settings, key, parse).value_or(usual);
}

bool is_on(const KfSettings& settings, std::string_view key) {
  const auto parse = [](std::string_view text, std::string_view what) {
    const std::string word = lower_case(text);
    return word == "true" || (word != "false" && parse_whole(text, what, 0, 1) == 1);
  };
  return value_of(settings, key, parse).value_or(false);
}

// Whether every stanza is z^2 + c. A formula is LOOP_START/STANZA/..., and a stanza REPEATS|LINE|...; the
// first releases had neither number. A line is two operators and how to join them, and an operator is abs x,
// abs y, negate x, negate y, the power and a complex factor.
bool is_plain_hybrid(const KfSettings::Entry* formula) {
  if (formula == nullptr) return false;
  const auto without_number = [](auto parts) {
    if (!parts.empty() && parts.front().find(',') == std::string_view::npos) parts.erase(parts.begin());
    return parts;
  };
  const auto is_square = [&](std::string_view stanza) {
    const auto lines = without_number(split(stanza, '|'));
    if (lines.size() != 1) return false;
    const auto parts = split(lines.front(), ';');
    return parts.size() == 3 && (parts[0] == "0,0,0,0,2,1,0" || parts[0] == "0,0,1,1,2,1,0") &&
           parts[1].ends_with(",0,0") && (parts[2] == "0" || parts[2] == "1");
  };
  const std::string text = replaced(formula->value, " ", "");
  const auto stanzas = without_number(split(text, '/'));
  return !stanzas.empty() && std::ranges::all_of(stanzas, is_square);
}

void require_mandelbrot(const KfSettings& settings) {
  const auto line = [&](std::string_view key) { return settings.find(key)->line; };
  // A hybrid takes the place of the type and the power.
  const bool is_hybrid = is_on(settings, "UseHybridFormula");
  if (const double type = number(settings, "FractalType", 0); type != 0 && !is_hybrid) {
    refuse_fractal(
        line("FractalType"),
        fmt::format("{} (FractalType {})", type == 1 ? "the Burning Ship" : "another formula", type));
  }
  if (const double power = number(settings, "Power", 2); power != 2 && !is_hybrid)
    refuse_fractal(line("Power"), fmt::format("power {}", power));
  if (is_hybrid && !is_plain_hybrid(settings.find("HybridFormula")))
    refuse_fractal(line("UseHybridFormula"), "a hybrid formula");
  for (const char* key : {"SeedR", "SeedI"}) {
    if (number(settings, key, 0) != 0)
      refuse_fractal(line(key), fmt::format("a seed other than 0 ({})", key));
  }
  if (number(settings, "StretchAmount", 0) != 0)
    refuse_projection(line("StretchAmount"), "a skew (StretchAmount)");
  if (is_on(settings, "ExponentialMap")) refuse_projection(line("ExponentialMap"), "an exponential map");
}

// Up to version 2.14, which stored the shape of the window here as well as any skew that was meant.
void check_ratio(const KfSettings& settings, std::vector<std::string>& notes) {
  constexpr double square = 360;
  const double ratio = number(settings, "Ratio", square);
  if (std::abs(ratio - square) < 0.5) return;
  const std::size_t line = settings.find("Ratio")->line;
  if (ratio < square / 2 || ratio > square * 2)
    refuse_projection(line, fmt::format("a skew (Ratio {}, where 360 is none)", ratio));
  notes.push_back(on_line(line, fmt::format("Ratio {} is ignored, as it is since Kalles Fraktaler 2.15: "
                                            "pixels are square",
                                            ratio)));
}

std::optional<double> escape_radius_in(const KfSettings& settings) {
  // The older key chose the radius along with the smoothing.
  const double preset = number(settings, "BailoutRadiusPreset", number(settings, "SmoothMethod", -1));
  if (preset == -1) return std::nullopt;
  if (preset == custom_radius_preset && settings.has("BailoutRadiusPreset"))
    return value_of(settings, "BailoutRadiusCustom", parse_escape_radius);
  return preset == 1 || preset == 2 ? 2 : 10000;  // preset 2 is the least radius for the power
}

void read_orientation(const KfSettings& settings, Place& place) {
  View& view = place.recipe.view;
  view.flip = !is_on(settings, "ImagPointsUp");
  if (const auto degrees = value_of(settings, "RotateAngle", parse_degrees)) {
    view.rotation = 0 - *degrees;  // unlike a minus sign, never gives -0
    return;
  }
  const auto radians = [](std::string_view text, std::string_view what) {
    return parse_real(text, what, -1e6, 1e6);
  };
  view.rotation = value_of(settings, "Rotate", radians).value_or(0) * 180 / std::numbers::pi;
  check_ratio(settings, place.notes);
}

void note_colours(const KfSettings& settings, std::vector<std::string>& notes) {
  std::string found;
  for (const char* key : {"Colors", "IterDiv", "ColorMethod", "Slopes", "GLSL"}) {
    if (settings.has(key)) found += fmt::format("{}{}", found.empty() ? "" : ", ", key);
  }
  if (found.empty()) return;
  notes.push_back(fmt::format("the file's colour settings ({}) are ignored{}", found,
                              settings.has("Colors") ? "; --own-colours follows them" : ""));
}

}  // namespace

Place read_kfr(std::string_view text) {
  const KfSettings settings(text);
  require_mandelbrot(settings);

  const auto required = [&](std::string_view key, auto parse) {
    if (const auto value = value_of(settings, key, parse)) return *value;
    throw InputError(
        on_line(settings.last_line(), fmt::format("the file ends with no location: '{}:' is missing", key)));
  };
  const auto side = [](std::string_view value, std::string_view what) {
    return static_cast<int>(parse_whole(value, what, 1, limits::side));
  };
  Place place;
  View& view = place.recipe.view;
  view.re = required("Re", parse_coordinate);
  view.im = required("Im", parse_coordinate);
  view.zoom = required("Zoom", parse_zoom);
  view.iterations = value_of(settings, "Iterations", parse_iterations).value_or(view.iterations);
  if (!settings.has("Iterations"))
    place.notes.push_back(fmt::format("the file has no 'Iterations:', so its limit is {}", view.iterations));
  view.width = value_of(settings, "ImageWidth", side).value_or(view.width);
  view.height = value_of(settings, "ImageHeight", side).value_or(view.height);
  view.escape_radius = escape_radius_in(settings).value_or(view.escape_radius);
  read_orientation(settings, place);
  note_colours(settings, place.notes);
  place.kf_text = text;
  return place;
}

std::string kfr_text(const Recipe& recipe) {
  const View& view = recipe.view;
  std::string text;
  // Kalles Fraktaler splits on exactly ": " and CRLF.
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}: {}\r\n", key, value);
  };
  add("Re", view.re.text());
  add("Im", view.im.text());
  add("Zoom", view.zoom.text());
  add("Iterations", view.iterations);
  add("FractalType", 0);
  add("Power", 2);
  add("RotateAngle", 0 - view.rotation);
  add("StretchAngle", 0);
  add("StretchAmount", 0);
  add("ImagPointsUp", view.flip ? 0 : 1);
  add("BailoutRadiusPreset", custom_radius_preset);
  add("BailoutRadiusCustom", view.escape_radius);
  add("ImageWidth", view.width);
  add("ImageHeight", view.height);
  return text;
}

}  // namespace warpbrot
