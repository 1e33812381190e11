#include "deep/big_orbit.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpbrot::deep {

Partwise<double> to_parts(const BigComplex& value) {
  const auto part = [](const BigFloat& number) {
    long exponent = 0;
    const double mantissa = mpfr_get_d_2exp(&exponent, number.get(), MPFR_RNDN);
    return std::pair(mantissa, mantissa == 0 ? -exponent_limit
                                             : static_cast<int>(std::clamp<long>(exponent, -exponent_limit,
                                                                                 exponent_limit)));
  };
  const auto [re, re_exponent] = part(value.re);
  const auto [im, im_exponent] = part(value.im);
  return {re, im, re_exponent, im_exponent};
}

FloatExp64 whole_of(const Partwise<double>& parts) {
  return normalised(FloatExp64{parts.re, 0, parts.re_exponent} + FloatExp64{0, parts.im, parts.im_exponent});
}

FloatExp64 to_floatexp(const BigComplex& value) {
  return whole_of(to_parts(value));
}

BigComplex to_big(FloatExp64 value) {
  const BigFloat scale = power_of_two(value.exponent);
  return {scale * value.re, scale * value.im};
}

double log2_length(FloatExp64 value) {
  value = normalised(value);
  return 0.5 * std::log2(std::max(1.0, value.re * value.re + value.im * value.im)) + value.exponent;
}

FloatExp64 floatexp_power_of_two(double exponent) {
  return {std::exp2(exponent - std::floor(exponent)), 0, static_cast<int>(std::floor(exponent))};
}

FloatExp64 reciprocal(FloatExp64 value) {
  value = normalised(value);
  const double squared = std::max(1.0, value.re * value.re + value.im * value.im);
  return normalised(FloatExp64{value.re / squared, -value.im / squared, -value.exponent});
}

BigOrbit::BigOrbit(Formula formula, BigComplex c, const BigComplex& z)
    : formula_(formula),
      c_(std::move(c)),
      z_{z.re.with_bits(c_.re.bits()), z.im.with_bits(c_.re.bits())},
      base_(z_),
      first_(z_.re),
      second_(z_.re) {}

void BigOrbit::step() {
  mpfr_ptr x = z_.re.get();
  mpfr_ptr y = z_.im.get();
  if (formula_.family == Family::burning_ship) {
    mpfr_abs(x, x, MPFR_RNDN);
    mpfr_abs(y, y, MPFR_RNDN);
  }
  if (formula_.family == Family::tricorn) mpfr_neg(y, y, MPFR_RNDN);
  const auto power = static_cast<unsigned>(formula_.power);
  if (!std::has_single_bit(power)) {
    mpfr_set(base_.re.get(), x, MPFR_RNDN);
    mpfr_set(base_.im.get(), y, MPFR_RNDN);
  }
  for (unsigned bit = std::bit_floor(power) / 2; bit > 0; bit /= 2) {
    square();
    if ((power & bit) != 0) multiply_by_base();
  }
  mpfr_add(x, x, c_.re.get(), MPFR_RNDN);
  mpfr_add(y, y, c_.im.get(), MPFR_RNDN);
}

// Two multiplications.
void BigOrbit::square() {
  mpfr_ptr x = z_.re.get();
  mpfr_ptr y = z_.im.get();
  mpfr_add(first_.get(), x, y, MPFR_RNDN);
  mpfr_sub(second_.get(), x, y, MPFR_RNDN);
  mpfr_mul(y, x, y, MPFR_RNDN);
  mpfr_mul_2ui(y, y, 1, MPFR_RNDN);
  mpfr_mul(x, first_.get(), second_.get(), MPFR_RNDN);
}

void BigOrbit::multiply_by_base() {
  mpfr_ptr x = z_.re.get();
  mpfr_ptr y = z_.im.get();
  mpfr_mul(first_.get(), y, base_.im.get(), MPFR_RNDN);
  mpfr_mul(second_.get(), x, base_.im.get(), MPFR_RNDN);
  mpfr_mul(x, x, base_.re.get(), MPFR_RNDN);
  mpfr_mul(y, y, base_.re.get(), MPFR_RNDN);
  mpfr_sub(x, x, first_.get(), MPFR_RNDN);
  mpfr_add(y, y, second_.get(), MPFR_RNDN);
}

}  // namespace warpbrot::deep
