// z -> z^2 + c in MPFR, and the way from there to FloatExp numbers.
#pragma once

#include "numbers/big_float.h"
#include "numbers/floatexp.h"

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

// Starts at z = 0, with the precision of c.
class BigOrbit {
 public:
  explicit BigOrbit(BigComplex c);

  // Two multiplications, and no allocation.
  void step();
  [[nodiscard]] const BigComplex& z() const { return z_; }

 private:
  BigComplex c_;
  BigComplex z_;
  BigFloat sum_;
  BigFloat difference_;
};

}  // namespace warpbrot::deep
