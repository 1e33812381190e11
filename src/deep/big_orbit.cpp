#include "deep/big_orbit.h"

#include <algorithm>
#include <cmath>

namespace warpbrot::deep {

FloatExp64 to_floatexp(const BigComplex& value) {
  const auto part = [](const BigFloat& number) {
    long exponent = 0;
    const double mantissa = mpfr_get_d_2exp(&exponent, number.get(), MPFR_RNDN);
    return std::pair(mantissa, mantissa == 0 ? -exponent_limit
                                             : static_cast<int>(std::clamp<long>(exponent, -exponent_limit,
                                                                                 exponent_limit)));
  };
  const auto [re, re_exponent] = part(value.re);
  const auto [im, im_exponent] = part(value.im);
  return normalised(FloatExp64{re, 0, re_exponent} + FloatExp64{0, im, im_exponent});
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
      sum_(z_.re),
      difference_(z_.re) {}

void BigOrbit::step() {
  with_formula(formula_, [this](auto formula) { step_as(formula); });
}

void BigOrbit::step_as(Mandelbrot /*formula*/) {
  mpfr_ptr x = z_.re.get();
  mpfr_ptr y = z_.im.get();
  mpfr_add(sum_.get(), x, y, MPFR_RNDN);
  mpfr_sub(difference_.get(), x, y, MPFR_RNDN);
  mpfr_mul(y, x, y, MPFR_RNDN);
  mpfr_mul_2ui(y, y, 1, MPFR_RNDN);
  mpfr_add(y, y, c_.im.get(), MPFR_RNDN);
  mpfr_mul(x, sum_.get(), difference_.get(), MPFR_RNDN);
  mpfr_add(x, x, c_.re.get(), MPFR_RNDN);
}

}  // namespace warpbrot::deep
