#include "colour/palette.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/shade.h"
#include "core/text.h"

namespace warpbrot {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

// Oklab is Bjorn Ottosson's perceptual colour space. Its last step is linear, so blending the cube
// roots of the cone responses is the same as blending in Oklab itself.
constexpr Matrix rgb_to_cones{{{0.4122214708, 0.5363325363, 0.0514459929},
                               {0.2119034982, 0.6806995451, 0.1073969566},
                               {0.0883024619, 0.2817188376, 0.6299787005}}};
constexpr Matrix cones_to_rgb{{{4.0767416621, -3.3077115913, 0.2309699292},
                               {-1.2684380046, 2.6097574011, -0.3413193965},
                               {-0.0041960863, -0.7034186147, 1.7076147010}}};

Triple times(const Matrix& matrix, const Triple& v) {
  Triple result{};
  for (std::size_t row = 0; row < 3; ++row)
    result[row] = matrix[row][0] * v[0] + matrix[row][1] * v[1] + matrix[row][2] * v[2];
  return result;
}

Triple perceptual(std::uint32_t rgb) {
  const auto channel = [rgb](int shift) { return decode_srgb(((rgb >> shift) & 0xff) / 255.0); };
  Triple cones = times(rgb_to_cones, {channel(16), channel(8), channel(0)});
  for (double& response : cones) response = std::cbrt(response);
  return cones;
}

// Passes through b and c with no kink, which the eye would see as a band. Its slope is zero at a peak,
// so it never overshoots (Fritsch and Butland's monotone cubic).
double blend(double a, double b, double c, double d, double t) {
  const auto slope = [](double before, double after) {
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  };
  const double rise = c - b;
  const double start = slope(b - a, rise);
  const double end = slope(rise, d - c);
  return b + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)));
}

}  // namespace

const std::vector<Palette>& builtin_palettes() {
  static const std::vector<Palette> palettes{
      {"sapphire", {0xfff3d6, 0xffb43c, 0xd4541e, 0x7c2a58, 0x23307c, 0x1c58b0, 0x2f9bd8, 0xa8e6f0}},
      {"ember", {0xffe9a8, 0xffa62b, 0xe0431b, 0x962028, 0x541832, 0x8a2444, 0xc8452c, 0xf79d4a}},
      {"lagoon", {0xf6f1d1, 0xf2c078, 0xe07a5f, 0x6a4a7a, 0x17466a, 0x107a86, 0x24ae9c, 0x9fe3c0}},
      {"orchid", {0xffe8f0, 0xff9ec4, 0xd94a9a, 0x8a329c, 0x3c2678, 0x5444b8, 0x8a7ae6, 0xcfc4ff}},
      {"forest", {0xf7efc0, 0xd9a441, 0x9a5426, 0x5e3c26, 0x20483a, 0x24764a, 0x62a844, 0xc2dc78}},
      {"prism", {0xffe45c, 0xff9a3c, 0xf2485c, 0xb23cc4, 0x4a4ee0, 0x2a9df0, 0x2ed6b0, 0x8ee85a}},
      // Lightness and the blue-yellow axis alone tell its colours apart, so red-green colour blindness loses
      // nothing.
      {"beacon", {0xfff6c8, 0xf0cc48, 0xa8903a, 0x5c5c60, 0x16346c, 0x1c54a4, 0x5c96e0, 0xbcd6f6}},
      {"silver", {0xf8f8f8, 0xc4c4c4, 0x868686, 0x505050, 0x383838, 0x606060, 0x9c9c9c, 0xd4d4d4}},
  };
  return palettes;
}

std::uint32_t parse_colour(std::string_view text) {
  const char* const end = text.data() + text.size();
  std::uint32_t rgb = 0;
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end)
    throw InputError(fmt::format("the palette's colour {} is not of the form #rrggbb", in_quotes(text)));
  return rgb;
}

std::string colour_text(std::uint32_t rgb) {
  return fmt::format("#{:06x}", rgb);
}

Palette parse_palette(std::string_view text) {
  if (!text.starts_with('#')) return named(builtin_palettes(), text, "palette");
  Palette palette{"custom", {}};
  for (const std::string_view colour : split(text, ','))
    palette.keys.push_back(parse_colour(trimmed(colour)));
  return palette;
}

std::string palette_text(const Palette& palette) {
  if (std::count(builtin_palettes().begin(), builtin_palettes().end(), palette) != 0) return palette.name;
  std::string text;
  for (const std::uint32_t key : palette.keys) text += (text.empty() ? "" : ",") + colour_text(key);
  return text;
}

double decode_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

std::vector<float> palette_planes(const Palette& palette) {
  std::vector<Triple> keys(palette.keys.size());
  std::transform(palette.keys.begin(), palette.keys.end(), keys.begin(), perceptual);

  std::vector<float> planes(std::size_t{3} * palette_entries);
  for (std::size_t entry = 0; entry < palette_entries; ++entry) {
    const std::size_t first = entry * keys.size() / palette_entries;
    const double t = static_cast<double>(entry * keys.size() % palette_entries) / palette_entries;
    const auto key = [&](std::size_t step) -> const Triple& {
      return keys[(first + keys.size() + step - 1) % keys.size()];
    };
    Triple cones{};
    for (std::size_t i = 0; i < 3; ++i) {
      const double root = blend(key(0)[i], key(1)[i], key(2)[i], key(3)[i], t);
      cones[i] = root * root * root;
    }
    const Triple rgb = times(cones_to_rgb, cones);
    for (std::size_t i = 0; i < 3; ++i)
      planes[i * palette_entries + entry] = static_cast<float>(std::clamp(rgb[i], 0.0, 1.0));
  }
  return planes;
}

}  // namespace warpbrot
