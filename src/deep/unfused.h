// Arithmetic for the host's passes over a reference. They are compiled for any CPU, where an FMA is a call
// into the C library, so they multiply and add apart. That too rounds the same everywhere.
#pragma once

#include <cmath>

#include "numbers/floatexp.h"

namespace warpbrot::deep {

// A double, for the formulas.
struct Unfused {
  double value;

  Unfused operator+(Unfused b) const { return {value + b.value}; }
  Unfused operator*(Unfused b) const { return {value * b.value}; }
  Unfused operator-() const { return {-value}; }
  friend Unfused fused(Unfused a, Unfused b, Unfused c) { return a * b + c; }
};

inline Complex<Unfused> unfused(Complex<double> a) {
  return {{a.re}, {a.im}};
}

// Neither of these is normalised.
inline FloatExp<double> product(FloatExp<double> a, FloatExp<double> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.exponent + b.exponent};
}

inline FloatExp<double> length_of(FloatExp<double> a) {
  return {std::sqrt(a.re * a.re + a.im * a.im), 0, a.exponent};
}

}  // namespace warpbrot::deep
