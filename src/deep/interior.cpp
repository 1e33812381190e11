#include "deep/interior.h"

#include <algorithm>

namespace warpbrot::deep {
namespace {

bool is_less(FloatExp64 a, FloatExp64 b) {
  return (a + FloatExp64{-b.re, 0, b.exponent}).re < 0;
}

FloatExp64 distance(FloatExp64 a, FloatExp64 b) {
  return length_of(normalised(a + FloatExp64{-b.re, -b.im, b.exponent}));
}

// Ball arithmetic: if |dz| <= radius at the first value, this bounds it after the last. It stops at 2, and
// rounds up by far more than the values and its own operations can be out.
FloatExp64 grown(FloatExp64 radius, std::span<const FloatExp64> values, FloatExp64 reach) {
  for (const FloatExp64 z : values) {
    if (radius.exponent > 0) break;
    radius = product(doubled(length_of(z)) + radius, radius) + reach;
    radius = normalised(FloatExp64{radius.re * (1 + 0x1p-48), 0, radius.exponent});
  }
  return radius;
}

// A radius small enough for these steps to be nearly linear, if they contract.
std::optional<FloatExp64> likely_radius(std::span<const FloatExp64> cycle) {
  FloatExp64 multiplier = floatexp_one;
  FloatExp64 bend = floatexp_zero;
  for (const FloatExp64 z : cycle) {
    const FloatExp64 slope = doubled(length_of(z));
    bend = bend + product(multiplier, reciprocal(slope));
    multiplier = normalised(product(multiplier, slope));
  }
  if (multiplier.exponent >= 0) return std::nullopt;
  return normalised(product({(1 - unscaled(multiplier).re) / 2, 0, 0}, reciprocal(bend)));
}

}  // namespace

std::optional<int> find_trap(const PackedOrbit& orbit, std::uint64_t base_period, double log2_reach) {
  const int longest = std::min(orbit.length() / 4,
                               static_cast<int>(std::clamp<std::uint64_t>(64 * base_period, 2048, 1 << 20)));
  if (longest == 0) return std::nullopt;
  const int first = orbit.length() - 2 * longest + 1;
  const std::vector<FloatExp64> values = orbit.unpack(first, orbit.length());

  // Only nearest to 0 do rounded values tell how close the orbit comes back.
  const auto centre = std::ranges::min_element(values.begin(), values.begin() + longest, {},
                                               [](FloatExp64 z) { return size_key(z); });
  const auto back = std::ranges::min_element(centre + 1, centre + 1 + longest, {},
                                             [&](FloatExp64 z) { return size_key(distance(z, *centre)); });
  const std::optional<FloatExp64> radius = likely_radius({centre, back});
  if (!radius) return std::nullopt;
  const FloatExp64 reach = floatexp_power_of_two(log2_reach);
  const FloatExp64 rounding{1, 0, centre->exponent - 48};
  if (!is_less(grown(*radius, {centre, back}, reach) + distance(*back, *centre) + rounding, *radius))
    return std::nullopt;

  const int index = first + static_cast<int>(centre - values.begin());
  FloatExp64 spread = reach;
  for (int m = 1; m < index; m += PackedOrbit::stretch_steps)
    spread = grown(spread, orbit.unpack(m, std::min(m + PackedOrbit::stretch_steps, index) - 1), reach);
  return is_less(spread, *radius) ? std::optional(index) : std::nullopt;
}

InteriorTest minibrot_test(const Lap& lap, double log2_reach, double log2_spacing, int exponent,
                           bool in_floats) {
  if (lap.steps == 0) return {};
  // In u = by_first z, a lap is u -> u^2 + k, with k = by_first (end + by_c dc).
  const FloatExp64 origin = product(lap.by_first, lap.end);
  const FloatExp64 scale = product(lap.by_first, lap.by_c);
  const auto size = [](double log2) { return std::exp2(std::min(log2, 100.0)); };
  const double furthest = size(log2_length(origin)) + size(log2_length(scale) + log2_reach);

  // The squares that the lap drops, while |u| < 2.
  const double log2_magnified = 2 * log2_length(lap.by_first);
  const double offset = 4 + size(lap.lead_of_c + 2 + log2_magnified + log2_reach);
  const double dropped = size(log2_length(lap.bend) - log2_magnified) * offset * offset;
  const double rounding =
      (1 + furthest) * (static_cast<double>(lap.steps) * 0x1p-49 + (in_floats ? 0x1p-20 : 0));
  // So that the pixels' own rounding could not have let them escape.
  const double part_of_a_pixel = size(log2_length(scale) + log2_spacing - 8);
  const double margin = 8 * (dropped + rounding + part_of_a_pixel);
  if (margin > 0x1p-6) return {};
  return {unscaled(origin), unscaled(FloatExp64{scale.re, scale.im, scale.exponent + exponent}), margin};
}

}  // namespace warpbrot::deep
