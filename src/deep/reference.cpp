#include "deep/reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/memory.h"

namespace warpbrot::deep {
namespace {

// Indices are ints, with room for a skip's length on top.
constexpr std::size_t longest_orbit = 1 << 29;
// The orbit, its copy in the kernel's type, and the skips.
constexpr double bytes_per_step = 100;
// How far a nucleus may be, in pixels, before a pair of floats has too few bits left to tell pixels apart.
constexpr double log2_pixels_to_far_nucleus = 28;

BigFloat::Bits bits_for(const View& view, int spare) {
  return static_cast<BigFloat::Bits>(std::max(0.0, -log2_spacing(view))) + spare;
}

double log2_of_sum(double a, double b) {
  return std::max(a, b) + std::log2(1 + std::exp2(-std::abs(a - b)));
}

}  // namespace

double log2_view_radius(const View& view) {
  return log2_spacing(view) + std::log2(std::hypot(view.width + 2.0, view.height + 2.0) / 2);
}

template <typename Next>
void Reference::follow(const View& view, std::uint64_t most_steps, Next next) {
  const FloatExp64 radius = floatexp_power_of_two(log2_view_radius(view));
  // Outside the set, the derivative below stays above about 1 / count^2, which at any limit is more than
  // this.
  constexpr int attracted_exponent = -110;
  FloatExp64 by_c = floatexp_zero;
  FloatExp64 by_first = floatexp_one;
  orbit_.push_back(floatexp_zero);
  // The last step that came far nearer to 0 than any before: the period of the minibrot that rules this
  // place.
  struct {
    std::uint64_t n = 0;
    int exponent = exponent_limit;
    double log2_to_nucleus = 0;
  } nearest;
  const double log2_furthest = log2_spacing(view) + log2_pixels_to_far_nucleus;
  for (std::uint64_t n = 1; n <= most_steps && ending_ == Ending::limit; ++n) {
    by_c = times_plus(step_derivative(formula_, orbit_.back()), by_c, floatexp_one);
    const FloatExp64 z = orbit_.emplace_back(next(n));
    by_first = normalised(step_derivative(formula_, z) * by_first);
    if (z.exponent < nearest.exponent - 3) nearest = {n, z.exponent, log2_length(z) - log2_length(by_c)};
    if (z.exponent >= 2) {
      // While the pixels are still close together, only the reference can tell which of them pass the radius.
      if (log2_length(z) > std::log2(escape_radius_) + 0.01 ||
          size_key(z) < size_key(by_c * radius) + 10 * key_octave<FloatExp64>)
        ending_ = Ending::escaped;
    } else if (size_key(z) < size_key(by_c * radius)) {
      ending_ = Ending::period;
      log2_to_nucleus_ = log2_length(z) - log2_length(by_c);
    } else if (by_first.exponent < attracted_exponent) {
      ending_ = Ending::attracted;
    } else if (n > 1 << 16 && n > 64 * nearest.n && nearest.log2_to_nucleus < log2_furthest) {
      // Its skips must be finer, so this pays only where the orbit would be long.
      ending_ = Ending::far_period;
      log2_to_nucleus_ = nearest.log2_to_nucleus;
      orbit_.resize(nearest.n + 1);
    }
  }
}

Reference::Reference(const View& view, Progress& progress)
    : formula_(view.formula),
      centre_(centre_of(view, (bits_for(view, 64) + 63) / 64 * 64)),
      escape_radius_(view.escape_radius) {
  BigOrbit big(formula_, centre_);
  progress.begin(view.iterations);
  follow(view, view.iterations, [&](std::uint64_t n) {
    progress.throw_if_cancelled();
    if (n % 64 == 0) progress.advance(64);
    if (n == orbit_.capacity()) {
      if (n >= longest_orbit)
        throw InputError(
            fmt::format("the centre's orbit is longer than the limit of {} steps", longest_orbit));
      require_memory(bytes_per_step * static_cast<double>(n),
                     fmt::format("a reference orbit of more than {} steps", n));
    }
    big.step();
    const BigComplex& exact = big.z();
    const FloatExp64 z = to_floatexp(exact);
    const Complex<double> plain = unscaled(z);
    if (std::abs((plain.re * plain.re + plain.im * plain.im) / (escape_radius_ * escape_radius_) - 1) <
        0x1p-20) {
      const BigFloat radius(escape_radius_, 128);
      ties_[static_cast<int>(n)] =
          to_floatexp({exact.re * exact.re - radius * radius + exact.im * exact.im, 0.0});
    }
    return z;
  });
}

Reference::Reference(const View& view, const Reference& deeper)
    : formula_(deeper.formula_),
      centre_(deeper.centre_),
      escape_radius_(deeper.escape_radius_),
      ties_(deeper.ties_) {
  follow(view, deeper.length(), [&](std::uint64_t n) { return deeper.orbit_[n]; });
  if (ending_ != Ending::limit) return;
  ending_ = deeper.ending_;
  log2_to_nucleus_ = deeper.log2_to_nucleus_;
}

BigComplex Reference::offset_of(const View& view) const {
  constexpr BigFloat::Bits ample = 128;
  const BigComplex centre = centre_of(view, centre_.re.bits());
  return {(centre.re - centre_.re).with_bits(ample), (centre.im - centre_.im).with_bits(ample)};
}

double Reference::log2_reach(const View& view) const {
  return log2_of_sum(log2_length(to_floatexp(offset_of(view))), log2_view_radius(view));
}

double Reference::log2_reach_in_pixels(const View& view) const {
  return log2_of_sum(log2_reach(view), log2_to_nucleus_) - log2_spacing(view);
}

bool Reference::serves(const View& view) const {
  const double log2_furthest = log2_view_radius(view) + 7;
  const double log2_furthest_nucleus =
      ending_ == Ending::far_period ? log2_spacing(view) + log2_pixels_to_far_nucleus : log2_furthest;
  return formula_ == view.formula && centre_.re.bits() >= bits_for(view, 40) &&
         escape_radius_ == view.escape_radius &&
         (ending_ != Ending::limit || static_cast<std::uint64_t>(length()) >= view.iterations) &&
         log2_reach(view) < log2_furthest && log2_to_nucleus_ < log2_furthest_nucleus;
}

}  // namespace warpbrot::deep
