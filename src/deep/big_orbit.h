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

// Of the formula's step, by z.
inline FloatExp64 step_derivative(Formula formula, FloatExp64 z) {
  return with_formula(formula, [&](auto map) { return map.derivative(z); });
}

// With the precision of c.
class BigOrbit {
 public:
  BigOrbit(Formula formula, BigComplex c, const BigComplex& z = {0.0, 0.0});

  void step();
  [[nodiscard]] const BigComplex& z() const { return z_; }

 private:
  template <typename F>
  void step_as(F /*formula*/) {
    z_ = F::step(z_, c_);
  }
  // Two multiplications, and no allocation.
  void step_as(Mandelbrot formula);

  Formula formula_;
  BigComplex c_;
  BigComplex z_;
  BigFloat sum_;
  BigFloat difference_;
};

}  // namespace warpbrot::deep
