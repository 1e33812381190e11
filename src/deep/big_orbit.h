// z -> z^2 + c in MPFR, and the way from there to Wide numbers.
#pragma once

#include "numbers/big_float.h"
#include "numbers/wide.h"

namespace warpbrot::deep {

using WideDouble = Wide<double>;

WideDouble to_wide(const BigComplex& value);
BigComplex to_big(WideDouble value);
// log2 of the length; very negative for 0.
double log2_length(WideDouble value);
WideDouble wide_power_of_two(double exponent);
WideDouble reciprocal(WideDouble value);

constexpr WideDouble wide_zero{0, 0, -widest_exponent};
constexpr WideDouble wide_one{1, 0, 0};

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
