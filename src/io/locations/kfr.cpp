#include "io/locations/kfr.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/lines.h"
#include "base/text.h"
#include "io/locations/foreign.h"
#include "io/locations/kf_settings.h"
#include "model/scenes.h"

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

// By FractalType.
constexpr std::array<std::pair<int, Family>, 3> fractal_types{
    {{0, Family::mandelbrot}, {1, Family::burning_ship}, {4, Family::tricorn}}};

// A line of a hybrid is two operators and how to join them. An operator is abs x, abs y, negate x, negate y,
// the power and a complex factor.
std::optional<Formula> formula_of_line(std::string_view line) {
  const auto parts = split(line, ';');
  if (parts.size() != 3 || !parts[0].ends_with(",1,0") || !parts[1].ends_with(",0,0") ||
      (parts[2] != "0" && parts[2] != "1"))
    return std::nullopt;
  const auto numbers = split(parts[0], ',');
  if (numbers.size() != 7 || numbers[4].empty() || numbers[4].size() > 2 ||
      numbers[4].find_first_not_of(decimal_digits) != std::string_view::npos)
    return std::nullopt;
  return formula_of({numbers[0] != "0", numbers[1] != "0", numbers[2] != "0", numbers[3] != "0"},
                    Decimal(numbers[4]).to_double());
}

// Of a hybrid whose stanzas are all one line, and the same. It is LOOP_START/STANZA/..., and a stanza
// REPEATS|LINE|...; the first releases had neither number.
std::optional<Formula> formula_of_hybrid(const KfSettings::Entry* hybrid) {
  if (hybrid == nullptr) return std::nullopt;
  const auto without_number = [](auto parts) {
    if (!parts.empty() && parts.front().find(',') == std::string_view::npos) parts.erase(parts.begin());
    return parts;
  };
  const std::string text = replaced(hybrid->value, " ", "");
  std::optional<Formula> found;
  for (const std::string_view stanza : without_number(split(text, '/'))) {
    const auto lines = without_number(split(stanza, '|'));
    const auto formula = lines.size() == 1 ? formula_of_line(lines.front()) : std::nullopt;
    if (!formula || (found && found != formula)) return std::nullopt;
    found = formula;
  }
  return found;
}

Formula formula_in(const KfSettings& settings) {
  const auto line = [&](std::string_view key) { return settings.find(key)->line; };
  for (const char* key : {"SeedR", "SeedI"}) {
    if (number(settings, key, 0) != 0)
      refuse_fractal(line(key), fmt::format("a seed other than 0 ({})", key));
  }
  if (settings.is_on("ExponentialMap")) refuse_projection(line("ExponentialMap"), "an exponential map");
  // A hybrid takes the place of the type and the power.
  if (settings.is_on("UseHybridFormula")) {
    if (const auto formula = formula_of_hybrid(settings.find("HybridFormula"))) return *formula;
    refuse_fractal(line("UseHybridFormula"), "a hybrid formula");
  }
  const double type = number(settings, "FractalType", 0);
  const double power = number(settings, "Power", 2);
  for (const auto& [known, family] : fractal_types) {
    if (type != known) continue;
    if (const auto formula = formula_of(folds_of(family), power)) return *formula;
    refuse_fractal(line("Power"), fmt::format("power {}", power));
  }
  refuse_fractal(line("FractalType"), fmt::format("another formula (FractalType {})", type));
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
  view.flip = !settings.is_on("ImagPointsUp");
  if (const KfSettings::Entry* amount = settings.find("StretchAmount")) {
    const double log2_factor = number(settings, "StretchAmount", 0);
    const double angle = value_of(settings, "StretchAngle", parse_degrees).value_or(0);
    at_line(amount->line, [&] { set_stretch(view, log2_factor, view.flip ? angle : -angle); });
  }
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
                              !settings.has("Colors") ? ""
                              : settings.has("GLSL")  ? "; --own-colours follows all but GLSL"
                                                      : "; --own-colours follows them"));
}

}  // namespace

Place read_kfr(std::string_view text) {
  const KfSettings settings(text);
  const Formula formula = formula_in(settings);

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
  view.family = formula.family;
  view.power = formula.power;
  const bool is_only_a_formula = settings.has("FractalType") && !settings.has("Re") && !settings.has("Im") &&
                                 !settings.has("Zoom") && !settings.has("Iterations");
  if (is_only_a_formula) {
    view = at_first_view(view);
    place.notes.push_back("the file has no location, so this is the first view of " + set_name(formula));
  } else {
    view.re = required("Re", parse_coordinate);
    view.im = required("Im", parse_coordinate);
    view.zoom = required("Zoom", parse_zoom);
  }
  view.iterations = value_of(settings, "Iterations", parse_iterations).value_or(view.iterations);
  if (!settings.has("Iterations") && !is_only_a_formula)
    place.notes.push_back(fmt::format("the file has no 'Iterations:', so its limit is {}", view.iterations));
  view.width = value_of(settings, "ImageWidth", side).value_or(view.width);
  view.height = value_of(settings, "ImageHeight", side).value_or(view.height);
  if (number(settings, "BailoutRadiusPreset", 0) != custom_radius_preset)
    place.released.escape_radius = view.escape_radius;
  view.escape_radius = escape_radius_in(settings).value_or(view.escape_radius);
  read_orientation(settings, place);
  make_consistent(place);
  note_colours(settings, place.notes);
  place.kf_text = text;
  return place;
}

std::string kfr_text(const Recipe& recipe) {
  const View& view = recipe.view;
  require_no_julia(view, ".kfr");
  std::string text;
  // Kalles Fraktaler splits on exactly ": " and CRLF.
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}: {}\r\n", key, value);
  };
  add("Re", view.re.text());
  add("Im", view.im.text());
  add("Zoom", view.zoom.text());
  add("Iterations", view.iterations);
  add("FractalType", std::ranges::find(fractal_types, view.family, &std::pair<int, Family>::second)->first);
  add("Power", view.power);
  // It has the higher powers only as hybrids.
  if (view.power > (view.family == Family::mandelbrot ? 10 : 5)) {
    const Folds folds = folds_of(view.family);
    add("UseHybridFormula", 1);
    add("HybridFormula", fmt::format("0/1|{:d},{:d},0,{:d},{},1,0;0,0,0,0,0,0,0;0", folds.abs_x, folds.abs_y,
                                     folds.neg_y, view.power));
  }
  add("RotateAngle", 0 - view.rotation);
  add("StretchAngle", view.flip ? view.stretch_angle : 0 - view.stretch_angle);
  add("StretchAmount", std::log2(view.stretch));
  add("ImagPointsUp", view.flip ? 0 : 1);
  add("BailoutRadiusPreset", custom_radius_preset);
  add("BailoutRadiusCustom", view.escape_radius);
  add("ImageWidth", view.width);
  add("ImageHeight", view.height);
  return text;
}

}  // namespace warpbrot
