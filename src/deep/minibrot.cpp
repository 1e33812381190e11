#include "deep/minibrot.h"

#include <algorithm>
#include <optional>

#include "deep/ending_rules.h"
#include "model/geometry.h"

namespace warpbrot::deep {
namespace {

FloatExp64 negated(FloatExp64 value) {
  return {-value.re, -value.im, value.exponent};
}

BigComplex with_bits(const BigComplex& value, double bits) {
  return {value.re.with_bits(static_cast<BigFloat::Bits>(bits)),
          value.im.with_bits(static_cast<BigFloat::Bits>(bits))};
}

// The steps at which a disc round c covers 0, each the period of a nucleus in about that disc.
std::vector<std::uint64_t> likely_periods(const BigComplex& c, double log2_radius, std::uint64_t limit,
                                          Progress& progress) {
  constexpr std::size_t enough = 12;
  std::vector<std::uint64_t> periods;
  BigOrbit orbit(Formula::mandelbrot, c);
  FloatExp64 z = floatexp_zero;
  FloatExp64 by_c = floatexp_zero;
  progress.begin(limit);
  for (std::uint64_t n = 1; n <= limit && z.exponent < 2 && periods.size() < enough; ++n) {
    progress.throw_if_cancelled();
    progress.advance(1);
    by_c = times_plus(doubled(z), by_c, floatexp_one);
    orbit.step();
    z = to_floatexp(orbit.z());
    // A multiple of a period would lead back to the same nucleus.
    const bool is_new =
        std::none_of(periods.begin(), periods.end(), [n](std::uint64_t p) { return p > 1 && n % p == 0; });
    if (is_new && log2_length(z) < log2_length(by_c) + log2_radius) periods.push_back(n);
  }
  return periods;
}

// One run of `period` steps from c.
struct Survey {
  BigComplex newton_step{0.0, 0.0};
  FloatExp64 size = floatexp_zero;
  bool is_cardioid = false;
  bool has_shorter_period = false;
};

std::optional<Survey> survey(const BigComplex& c, std::uint64_t period, Progress& progress) {
  // Newton's method doubles the digits, so its derivative needs only half of them.
  const double half = static_cast<double>(c.re.bits()) / 2 + 32;
  BigComplex derivative = with_bits({0.0, 0.0}, half);
  BigOrbit orbit(Formula::mandelbrot, c);
  // Derivatives by c and by the first iterate, and theirs by c.
  FloatExp64 dc = floatexp_zero, dz = floatexp_one, dcdc = floatexp_zero, dcdz = floatexp_zero;
  double log2_nearest_divisor = exponent_limit;
  progress.begin(period);
  for (std::uint64_t n = 0; n < period; ++n) {
    progress.throw_if_cancelled();
    progress.advance(1);
    const FloatExp64 z = to_floatexp(orbit.z());
    if (z.exponent >= 8) return std::nullopt;
    if (n > 0) {
      if (period % n == 0)
        log2_nearest_divisor = std::min(log2_nearest_divisor, log2_length(z) - log2_length(dc));
      dcdc = doubled(times_plus(z, dcdc, dc * dc));
      dcdz = doubled(times_plus(z, dcdz, dc * dz));
      dz = normalised(doubled(z) * dz);
    }
    dc = times_plus(doubled(z), dc, floatexp_one);
    const BigComplex short_z = with_bits(orbit.z(), half);
    derivative = {(short_z.re * derivative.re - short_z.im * derivative.im) * 2.0 + 1.0,
                  (short_z.re * derivative.im + short_z.im * derivative.re) * 2.0};
    orbit.step();
  }
  const BigComplex& z = orbit.z();
  const BigFloat squared = derivative.re * derivative.re + derivative.im * derivative.im;
  if (mpfr_regular_p(squared.get()) == 0) return std::nullopt;
  Survey found{{(z.re * derivative.re + z.im * derivative.im) / squared,
                (z.im * derivative.re - z.re * derivative.im) / squared},
               reciprocal(dc * dz)};
  // Dolotin and Morozov's estimate of the shape: near 0 for a cardioid, and near 1 for a disc.
  const FloatExp64 shape =
      negated(times_plus(dcdc, reciprocal(doubled(dc)), dcdz * reciprocal(dz)) * found.size);
  found.is_cardioid = unscaled(normalised(shape)).re < 0.5;
  found.has_shorter_period = log2_nearest_divisor < log2_length(to_floatexp(found.newton_step)) + 8 ||
                             dz.exponent == -exponent_limit;
  return found;
}

std::optional<Minibrot> refine(BigComplex c, std::uint64_t period, const View& view, Progress& progress) {
  constexpr int most_rounds = 64;
  const double log2_radius = log2_view_radius(view);
  const BigComplex centre = centre_of(view, centre_bits(view));
  c = with_bits(c, 2 * std::max(0.0, -log2_radius) + 128);
  for (int round = 0; round < most_rounds; ++round) {
    const std::optional<Survey> found = survey(c, period, progress);
    if (!found) return std::nullopt;
    c = {c.re - found->newton_step.re, c.im - found->newton_step.im};
    if (log2_length(to_floatexp({c.re - centre.re, c.im - centre.im})) > log2_radius + 1) return std::nullopt;
    const double log2_size = log2_length(found->size);
    if (log2_size < -std::log2(10.0) * limits::zoom_power_of_ten || (found->has_shorter_period && round > 0))
      return std::nullopt;
    if (static_cast<double>(c.re.bits()) < 128 - log2_size) {
      c = with_bits(c, 192 - log2_size);
    } else if (log2_length(to_floatexp(found->newton_step)) < log2_size - 50) {
      if (!found->is_cardioid || found->has_shorter_period || log2_size > log2_radius - 3)
        return std::nullopt;
      const PixelOffset at = pixel_offset(view, {c.re - centre.re, c.im - centre.im});
      if (2 * std::abs(at.x) > view.width || 2 * std::abs(at.y) > view.height) return std::nullopt;
      Minibrot minibrot{period, power_of_two(log2_size).to_digits(9), view};
      const auto places = static_cast<long>(-log2_size * std::log10(2.0)) + 15;
      minibrot.view.re = c.re.to_places(places);
      minibrot.view.im = c.im.to_places(places);
      minibrot.view.zoom = power_of_two(-log2_size).to_digits(6);
      constexpr std::uint64_t periods_to_iterate = 1000;
      minibrot.view.iterations = std::max(
          view.iterations, std::min(period, limits::iterations / periods_to_iterate) * periods_to_iterate);
      return minibrot;
    }
  }
  return std::nullopt;
}

}  // namespace

Minibrot find_minibrot(const View& view, Progress& progress) {
  const BigComplex centre = centre_of(view, centre_bits(view));
  // The centre comes first. If it lies in a bulb or far from the set, a spiral of other points follows.
  constexpr int starts = 40;
  for (int start = 0; start < starts; ++start) {
    constexpr double golden_angle = 2.399963;
    const double out = 0.5 * std::sqrt(1.0 * start / starts);
    const BigComplex away = plane_offset(view, {out * view.width * std::cos(start * golden_angle),
                                                out * view.height * std::sin(start * golden_angle)});
    const BigComplex c{centre.re + away.re, centre.im + away.im};
    for (const std::uint64_t period :
         likely_periods(c, log2_view_radius(view) - (start == 0 ? 0 : 2), view.iterations, progress)) {
      if (const auto minibrot = refine(c, period, view, progress)) return *minibrot;
    }
  }
  throw Error(
      "no minibrot was found in this view: move nearer to the set's edge, or raise the iteration limit");
}

}  // namespace warpbrot::deep
