#include "deep/orbit_source.h"

#include <algorithm>

#include "base/stopwatch.h"

namespace warpbrot::deep {
namespace {

constexpr double tie_width = 0x1p-20;

// To the nearest: a bias would add up over millions of steps.
FloatExp64 on_grid(FloatExp64 value) {
  value = normalised(value);
  const auto part = [](double x) {
    const double one = std::abs(x) < 1 ? std::copysign(1.0, x) : 0;
    return (x + one) - one;
  };
  return {part(value.re), part(value.im), value.exponent};
}

}  // namespace

BigFloat::Bits OrbitSource::bits_for(BigFloat::Bits wanted) {
  return wanted <= most_limb_bits ? limb_bits_for(wanted) : digit_shape_for(wanted).fraction_bits();
}

OrbitSource::OrbitSource(BigComplex c, double escape_radius, const Resources& resources)
    : c_(std::move(c)), escape_radius_(escape_radius) {
  if (reaches(to_floatexp(c_), fixed_radius))
    floating_.emplace(Formula(), c_);
  else
    fixed_ = c_.re.bits() <= most_limb_bits ? make_limb_orbit(c_) : make_digit_orbit(c_, resources);
}

void OrbitSource::next(std::uint64_t most, std::vector<FloatExp64>& values) {
  if (fixed_) {
    const Stopwatch clock;
    values.resize(std::min<std::uint64_t>(most, batch_));
    values.resize(fixed_->advance(values, std::min(fixed_radius, escape_radius_) * (1 - tie_width)));
    constexpr double batch_ms = 4;
    constexpr std::size_t longest_batch = 1 << 15;
    if (clock.ms() > 2 * batch_ms)
      batch_ = std::max<std::size_t>(batch_ / 2, 1);
    else if (clock.ms() < batch_ms && values.size() == batch_)
      batch_ = std::min(2 * batch_, longest_batch);
  } else {
    floating_->step();
    values = {to_floatexp(floating_->z())};
  }
  for (FloatExp64& value : values) value = on_grid(value);
  steps_ += values.size();
  note_tie(
      ties_, static_cast<int>(steps_), values.back(), [this] { return z(); }, escape_radius_);
  if (fixed_ && reaches(values.back(), fixed_radius)) {
    floating_.emplace(Formula(), c_, fixed_->z());
    fixed_.reset();
  }
}

void note_tie(EscapeTies& ties, int m, FloatExp64 rounded, const std::function<BigComplex()>& exact,
              double escape_radius) {
  const Complex<double> plain = unscaled(rounded);
  const double squared = plain.re * plain.re + plain.im * plain.im;
  if (!(std::abs(squared / (escape_radius * escape_radius) - 1) < tie_width)) return;
  const BigComplex z = exact();
  const BigFloat radius(escape_radius, 128);
  ties[m] = to_floatexp({z.re * z.re - radius * radius + z.im * z.im, 0.0});
}

}  // namespace warpbrot::deep
