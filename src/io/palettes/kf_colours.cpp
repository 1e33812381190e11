#include "io/palettes/kf_colours.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/lines.h"
#include "fractal/shade.h"
#include "io/locations/kf_settings.h"
#include "io/palettes/palette_file.h"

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
  const std::size_t steps = std::clamp<std::size_t>(128 / keys.size(), 1, 16);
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

// Makes the style's cycles, at density 1, equal `shape(scale value)`. It is followed through the powers of
// two from `least` up, and is taken to be straight in the logarithm beyond them.
template <typename Shape>
void follow_in_log(Style& style, double scale, double least, double octaves_apart, Shape shape) {
  style.shading.transfer = Transfer::log;
  for (int i = 0; i < most_knots; ++i) {
    const double value = i == 0 ? 1e-12 : std::exp2(least + octaves_apart * i);
    style.curve.push_back({value / scale, shape(value)});
  }
}

// The same for the transfer's own shape, up to the end of the palette.
void follow_to_the_end(Style& style, Transfer transfer, double scale, double last_value) {
  style.shading.transfer = transfer;
  style.curve = {{1e-20, 0}, {last_value / scale, kf_entries}, {2 * last_value / scale, kf_entries}};
}

// Returns how many of its palette's entries a cycle of the style stands for.
double choose_method(KfMethod method, double distance_scale, Style& style, std::vector<std::string>& notes) {
  Shading& shading = style.shading;
  const auto by = [&](Transfer transfer, double entries_at_16) {
    shading.transfer = transfer;
    return entries_at_16 / transferred(transfer, 16);
  };
  if (method >= KfMethod::distance_linear && method <= KfMethod::distance_root)
    shading.method = ColouringMethod::distance;
  switch (method) {
    case KfMethod::square_root:
      return by(Transfer::sqrt, 4);
    case KfMethod::cube_root:
      return by(Transfer::cbrt, std::cbrt(16));
    case KfMethod::fourth_root:
      return by(Transfer::fourth_root, 2);
    case KfMethod::logarithm:
      return by(Transfer::log, std::log(16));
    case KfMethod::log_log:
      follow_in_log(style, 1, 0, 1, [](double value) { return std::log1p(std::log1p(value)); });
      return 1;
    case KfMethod::arctangent:
      follow_in_log(style, 1, 0, 0.5, [](double value) { return std::atan(value); });
      return 1;
    case KfMethod::distance_linear:
      follow_to_the_end(style, Transfer::linear, distance_scale, kf_entries);
      return 1;
    case KfMethod::distance_and_standard:
      notes.emplace_back("ColorMethod 6 is drawn as 8, by the root of the distance alone");
      [[fallthrough]];
    case KfMethod::distance_root:
      follow_to_the_end(style, Transfer::sqrt, distance_scale, kf_entries * kf_entries);
      return 1;
    case KfMethod::distance_log:
      follow_in_log(style, distance_scale, -8, 0.5, [](double value) { return std::log1p(value); });
      return 1;
    case KfMethod::stretched:
      notes.emplace_back(
          "ColorMethod 4 is drawn with a fitted density, not between the least and greatest counts");
      style.fitted = {"density"};
      break;
    case KfMethod::standard:
      break;
  }
  return by(Transfer::linear, 16);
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
  if (settings.has("Colors")) {
    style.palette = {"Kalles Fraktaler's", keys_along_waves(read_palette_colours(text))};
  } else {
    notes.emplace_back("the file has no 'Colors:', so the palette is Warpbrot's");
  }
  Shading& shading = style.shading;
  shading.edges = 0;
  if (const KfSettings::Entry* interior = settings.find("InteriorColor"))
    shading.interior_colour =
        at_line(interior->line, [&] { return read_blue_green_red(interior->value).front(); });

  // It measures by the slope of the count in a picture 640 wide, which is 1 / (distance ln 2), times a factor
  // for each way of differencing; or by 1 / distance itself.
  const double differences = setting_of(settings, "Differences", 0, 0, analytic_differences);
  const double shape = nominal_height / 640 * recipe.view.width / recipe.view.height;
  const double slope = differences == analytic_differences ? shape : shape / std::numbers::ln2;
  const double factor = differences == analytic_differences ? 1 : differences == 0 ? 3.6 : std::sqrt(8);
  const auto method = static_cast<KfMethod>(static_cast<int>(setting_of(settings, "ColorMethod", 0, 0, 11)));
  const double divisor = kf_entries * setting_of(settings, "IterDiv", 1, 1e-9, 1e9);
  shading.density = choose_method(method, slope * factor, style, notes) / divisor;
  // Its counts are one less than ours.
  const double offset = setting_of(settings, "ColorOffset", 0, -1e9, 1e9) / kf_entries -
                        (method == KfMethod::standard ? 1 / divisor : 0);
  shading.offset = offset - std::floor(offset);

  shading.light = 0;
  if (setting_of(settings, "Slopes", 0, 0, 1) != 0) {
    shading.light = setting_of(settings, "SlopeRatio", 20, 0, 100) / 100;
    shading.slopes = std::clamp(slope * setting_of(settings, "SlopePower", 50, 0, 1e6), 1e-9, 1e9);
    shading.light_angle = std::remainder(180 - setting_of(settings, "SlopeAngle", 45, -1e6, 1e6), 360);
  }
  note_the_ignored(settings, notes);
  recipe.style = style;
  return notes;
}

}  // namespace warpbrot
