// An orbit in MPFR, and the way from there to FloatExp numbers.
#pragma once

#include "deep/unfused.h"
#include "fractal/formulas.h"
#include "numbers/big_float.h"

namespace warpbrot::deep {

using FloatExp64 = FloatExp<double>;

FloatExp64 to_floatexp(const BigComplex& value);
BigComplex to_big(FloatExp64 value);
// log2 of the length; very negative for 0.
double log2_length(FloatExp64 value);
FloatExp64 floatexp_power_of_two(double exponent);
FloatExp64 reciprocal(FloatExp64 value);

constexpr FloatExp64 floatexp_zero{0, 0, -exponent_limit};
constexpr FloatExp64 floatexp_one{1, 0, 0};

Partwise<double> to_parts(const BigComplex& value);
FloatExp64 whole_of(const Partwise<double>& parts);

// Of z^power.
inline FloatExp64 slope_of_power(FloatExp64 z, int power) {
  if (power == 2) return doubled(z);
  FloatExp64 slope{1.0 * power, 0, 0};
  for (int i = 1; i < power; ++i) slope = product(slope, z);
  return normalised(slope);
}

// Has the precision of c, and allocates nothing as it steps.
class BigOrbit {
 public:
  BigOrbit(Formula formula, BigComplex c, const BigComplex& z = {0.0, 0.0});

  void step();
  [[nodiscard]] const BigComplex& z() const { return z_; }

 private:
  void square();
  void multiply_by_base();

  Formula formula_;
  BigComplex c_;
  BigComplex z_;
  BigComplex base_;
  BigFloat first_;
  BigFloat second_;
};

}  // namespace warpbrot::deep
