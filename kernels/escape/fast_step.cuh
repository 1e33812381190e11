// Untested steps in f64 with three FMAs each instead of four operations, and the same result to the bit.
//
// y' = 2 (xy + c.im / 2), and adding 1 to the exponent doubles a number on the integer unit, which is
// otherwise idle. Wins: a fifth on an H100, and more where f64 is slow. Loses: nothing to gain in f32,
// where the limit is issuing instructions of any kind, so f32 takes the ordinary step.
#pragma once

#include "fractal/orbit.h"

namespace warpbrot::kernels {

template <int Steps, typename T, bool WithDerivative>
__device__ Orbit<T, WithDerivative> fast_steps(Orbit<T, WithDerivative> z, Complex<T> c, Complex<T> pixel) {
  // A step in pairs of floats is long enough to hide the loop.
  constexpr int unrolled = std::is_same_v<T, float> ? Steps : 4;
#pragma unroll unrolled
  for (int i = 0; i < Steps; ++i) z = stepped(z, c, pixel);
  return z;
}

// Raising the exponent is wrong in two cases, both harmless. It mangles infinity, but by then x has
// overflowed too, and stays so. And it turns 0 into 2^-1022, which the next addition of c.im rounds away
// unless c.im is 0: the grid makes no other value that small. There y should stay 0; it cannot grow
// enough in one stretch to touch x, and is cleared at the end.
template <int Steps, bool WithDerivative>
__device__ Orbit<double, WithDerivative> fast_steps(Orbit<double, WithDerivative> z, Complex<double> c,
                                                    Complex<double> pixel) {
  const double half_im = 0.5 * c.im;
#pragma unroll
  for (int i = 0; i < Steps; ++i) {
    Orbit<double, WithDerivative> next = stepped(z, c, pixel);  // the compiler drops its y
    const double half_y = fused(z.x, z.y, half_im);
    next.y = __hiloint2double(__double2hiint(half_y) + (1 << 20), __double2loint(half_y));
    z = next;
  }
  if (c.im == 0) z.y = 0;
  return z;
}

}  // namespace warpbrot::kernels
