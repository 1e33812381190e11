#include "io/palettes/kf_colours.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/lines.h"
#include "io/locations/kf_settings.h"
#include "io/palettes/palette_file.h"
#include "model/fit.h"

namespace warpbrot {
namespace {

// Its palette has so many entries, and a value over IterDiv, plus ColorOffset, picks one.
constexpr double kf_entries = 1024;
constexpr int analytic_differences = 7;

enum class KfMethod {
  standard,
  square_root,
  cube_root,
  logarithm,
  stretched,
  distance_linear,
  distance_and_standard,
  distance_log,
  distance_root,
  log_log,
  arctangent,
  fourth_root
};

double setting_of(const KfSettings& settings, std::string_view key, double usual, double low, double high) {
  const KfSettings::Entry* entry = settings.find(key);
  return entry == nullptr ? usual
                          : at_line(entry->line, [&] { return parse_real(entry->value, key, low, high); });
}

// It blends neighbouring keys in sRGB along half a wave, which more keys imitate.
std::vector<std::uint32_t> keys_along_waves(const std::vector<std::uint32_t>& keys) {
  const std::size_t steps =
      std::min(std::clamp<std::size_t>(128 / keys.size(), 4, 16),
               std::max<std::size_t>(static_cast<std::size_t>(kf_entries) / keys.size(), 1));
  std::vector<std::uint32_t> more;
  for (std::size_t i = 0; i < keys.size() * steps; ++i) {
    const double share =
        (1 - std::cos(std::numbers::pi * static_cast<double>(i % steps) / static_cast<double>(steps))) / 2;
    std::uint32_t rgb = 0;
    for (const int shift : {16, 8, 0}) {
      const auto level = [&](std::size_t key) {
        return static_cast<double>(keys[key % keys.size()] >> shift & 0xff);
      };
      rgb = rgb << 8 | std::lround(std::lerp(level(i / steps), level(i / steps + 1), share));
    }
    more.push_back(rgb);
  }
  return more;
}

// What a method gives for each value, before IterDiv and ColorOffset. It has the transfer's shape between the
// knots and beyond them.
struct Mapping {
  Transfer transfer;
  std::vector<Knot> entries;
};

// Its counts are one less than ours. That bends a transfer most where they are low, so the knots crowd there.
Mapping of_counts(Transfer transfer, double (*shape)(double), double spreading = 0.02) {
  Mapping mapping{transfer, {}};
  for (int i = 0; i < most_knots; ++i) {
    const double count = std::exp2((0.3 + spreading * i) * i);
    mapping.entries.push_back({count + 1, shape(count)});
  }
  return mapping;
}

// How it measures nearness to the set.
struct Nearness {
  double scale;         // of ours
  bool is_differenced;  // taken from the counts of neighbouring pixels

  // Differences hardly grow once the detail is finer than a pixel. Where that begins depends on the place:
  // from 40 to 1000 in the built-in scenes.
  [[nodiscard]] double as_seen(double value) const {
    constexpr double knee = 128;
    return is_differenced && value > knee ? knee * std::pow(value / knee, 0.1) : value;
  }
};

// It stops at the end of the palette.
Mapping of_distances(Transfer transfer, double (*shape)(double), Nearness nearness) {
  Mapping mapping{transfer, {}};
  const auto add = [&](double octave) {
    const double value = std::exp2(octave);
    mapping.entries.push_back({value / nearness.scale, std::min(shape(nearness.as_seen(value)), kf_entries)});
  };
  add(-40);
  for (int i = -12; i <= 12; ++i) add(7.0 * i / 12);
  for (const double octave : {10, 13, 16, 20, 30, 60}) add(octave);
  return mapping;
}

Mapping mapping_of(KfMethod method, Nearness nearness, double divisor) {
  switch (method) {
    case KfMethod::square_root:
      return of_counts(Transfer::sqrt, [](double count) { return std::sqrt(count); });
    case KfMethod::cube_root:
      return of_counts(Transfer::cbrt, [](double count) { return std::cbrt(count); });
    case KfMethod::fourth_root:
      return of_counts(Transfer::fourth_root, [](double count) { return std::sqrt(std::sqrt(count)); });
    case KfMethod::logarithm:
      return of_counts(Transfer::log, [](double count) { return std::log(count); });
    case KfMethod::log_log:
      return of_counts(Transfer::log, [](double count) { return std::log1p(std::log1p(count)); });
    case KfMethod::arctangent:
      return of_counts(
          Transfer::log, [](double count) { return std::atan(count); }, 0.003);
    case KfMethod::distance_linear:
      return of_distances(
          Transfer::linear, [](double value) { return value; }, nearness);
    case KfMethod::distance_and_standard:
    case KfMethod::distance_root:
      return of_distances(
          Transfer::sqrt, [](double value) { return std::sqrt(value); }, nearness);
    case KfMethod::distance_log:
      return of_distances(
          Transfer::log, [](double value) { return std::log1p(value); }, nearness);
    case KfMethod::standard:
    case KfMethod::stretched:
      break;
  }
  return {Transfer::linear, {{1, 0}, {1 + divisor, divisor}}};
}

void follow_method(const KfSettings& settings, Nearness nearness, Style& style,
                   std::vector<std::string>& notes) {
  const auto method = static_cast<KfMethod>(static_cast<int>(setting_of(settings, "ColorMethod", 0, 0, 11)));
  const double divisor = kf_entries * setting_of(settings, "IterDiv", 1, 1e-9, 1e9);
  const double turns = setting_of(settings, "ColorOffset", 0, -1e9, 1e9) / kf_entries;
  const double offset = turns - std::floor(turns);
  auto [transfer, knots] = mapping_of(method, nearness, divisor);
  style.shading.transfer = transfer;
  if (method == KfMethod::stretched) {
    notes.emplace_back(
        "ColorMethod 4 is drawn with a fitted density, not between the least and greatest counts");
    style.fitted = {"density"};
    style.shading.offset = offset;
    return;
  }
  if (method == KfMethod::distance_and_standard)
    notes.emplace_back("ColorMethod 6 is drawn as 8, by the root of the distance alone");
  if (method >= KfMethod::distance_linear && method <= KfMethod::distance_root)
    style.shading.method = ColouringMethod::distance;
  for (Knot& knot : knots) knot.cycles = knot.cycles / divisor + offset;
  map_by_curve(style, std::move(knots));
}

void note_the_ignored(const KfSettings& settings, std::vector<std::string>& notes) {
  std::string ignored;
  const auto name = [&](std::string_view key) {
    ignored += fmt::format("{}{}", ignored.empty() ? "" : ", ", key);
  };
  for (const char* key :
       {"Flat", "MultiColor", "ColorPhaseStrength", "TextureEnabled", "InverseTransition"}) {
    if (setting_of(settings, key, 0, -1e300, 1e300) != 0) name(key);
  }
  if (setting_of(settings, "Smooth", 1, 0, 1) == 0) name("Smooth: 0");
  const KfSettings::Entry* shader = settings.find("GLSL");
  if (shader != nullptr && !shader->value.empty() &&
      !shader->value.starts_with(R"(vec3\ colour()\ {\ return\ KF_Colour();\ })"))
    name("GLSL");
  if (!ignored.empty()) notes.push_back("these of the file's colour settings are ignored: " + ignored);
}

}  // namespace

std::vector<std::string> apply_kf_colours(std::string_view text, Recipe& recipe) {
  const KfSettings settings(text);
  std::vector<std::string> notes;
  Style style;
  if (!settings.has("Colors")) {
    leave_to_fit(recipe.style = {});
    return {"the file has no 'Colors:', so the colours are Warpbrot's"};
  }
  style.palette = {"Kalles Fraktaler's", keys_along_waves(read_palette_colours(text))};
  Shading& shading = style.shading;
  shading.edges = 0;
  shading.dither = true;
  if (const KfSettings::Entry* interior = settings.find("InteriorColor"))
    shading.interior_colour =
        at_line(interior->line, [&] { return read_blue_green_red(interior->value).front(); });

  // It measures by the slope of the count in a picture 640 wide, which is 1 / (distance ln power), times a
  // factor for each way of differencing; or by 1 / distance itself.
  const double differences = setting_of(settings, "Differences", 0, 0, analytic_differences);
  const double shape = nominal_height / 640 * recipe.view.width / recipe.view.height;
  const double slope = differences == analytic_differences ? shape : shape / std::log(recipe.view.power);
  const double factor = differences == analytic_differences ? 1 : differences == 0 ? 3.6 : std::sqrt(8);
  follow_method(settings, {slope * factor, differences != analytic_differences}, style, notes);

  shading.light = 0;
  if (setting_of(settings, "Slopes", 0, 0, 1) != 0) {
    shading.light = setting_of(settings, "SlopeRatio", 20, 0, 100) / 100;
    shading.slopes = std::clamp(slope * setting_of(settings, "SlopePower", 50, 0, 1e6), 1e-9, 1e9);
    // Its distance estimate turns against a rotated view, and the light with it.
    const bool turns = differences == analytic_differences && !settings.is_on("ImagPointsUp");
    const double turn = turns ? 2 * setting_of(settings, "RotateAngle", 0, -1e6, 1e6) : 0;
    shading.light_angle = std::remainder(180 - setting_of(settings, "SlopeAngle", 45, -1e6, 1e6) + turn, 360);
  }
  note_the_ignored(settings, notes);
  recipe.style = style;
  return notes;
}

}  // namespace warpbrot
