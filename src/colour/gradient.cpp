#include "colour/gradient.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "fractal/shading.h"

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
// The rises before and after are scaled to the width of this stretch.
double blend(double rise_before, double b, double c, double rise_after, double t) {
  const auto slope = [](double before, double after) {
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  };
  const double rise = c - b;
  const double start = slope(rise_before, rise);
  const double end = slope(rise, rise_after);
  return b + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)));
}

// Where an entry of the table lies among the keys.
struct Stretch {
  std::size_t first;  // the key at its start
  double t;
  // Its width over those of its neighbours; 0 beside a hard edge.
  double by_before = 1;
  double by_after = 1;
};

Stretch stretch_of(const Palette& palette, std::size_t entry) {
  const std::size_t keys = palette.keys.size();
  const std::vector<double>& positions = palette.positions;
  if (positions.empty())
    return {entry * keys / palette_entries,
            static_cast<double>(entry * keys % palette_entries) / palette_entries};
  double at = static_cast<double>(entry) / palette_entries;
  if (at < positions.front()) ++at;
  const std::size_t first = std::ranges::upper_bound(positions, at) - positions.begin() - 1;
  const auto width = [&](std::size_t key) {
    return (key + 1 < keys ? positions[key + 1] : positions.front() + 1) - positions[key];
  };
  const auto over = [&](std::size_t key) { return width(key) > 0 ? width(first) / width(key) : 0; };
  return {first, (at - positions[first]) / width(first), over((first + keys - 1) % keys),
          over((first + 1) % keys)};
}

}  // namespace

double decode_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

std::vector<float> palette_planes(const Palette& palette) {
  std::vector<Triple> keys(palette.keys.size());
  std::transform(palette.keys.begin(), palette.keys.end(), keys.begin(), perceptual);

  std::vector<float> planes(std::size_t{3} * palette_entries);
  for (std::size_t entry = 0; entry < palette_entries; ++entry) {
    const Stretch stretch = stretch_of(palette, entry);
    const auto key = [&](std::size_t step) -> const Triple& {
      return keys[(stretch.first + keys.size() + step - 1) % keys.size()];
    };
    Triple cones{};
    for (std::size_t i = 0; i < 3; ++i) {
      const double rise = key(2)[i] - key(1)[i];
      const double before = stretch.by_before > 0 ? (key(1)[i] - key(0)[i]) * stretch.by_before : rise;
      const double after = stretch.by_after > 0 ? (key(3)[i] - key(2)[i]) * stretch.by_after : rise;
      const double root = blend(before, key(1)[i], key(2)[i], after, stretch.t);
      cones[i] = root * root * root;
    }
    const Triple rgb = times(cones_to_rgb, cones);
    for (std::size_t i = 0; i < 3; ++i)
      planes[i * palette_entries + entry] = static_cast<float>(std::clamp(rgb[i], 0.0, 1.0));
  }
  return planes;
}

}  // namespace warpbrot
