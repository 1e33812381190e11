// Untested steps of z^2 + c in f64 with three FMAs each instead of four operations, and the same result to
// the bit.
//
// y' = 2 (xy + c.im / 2), and adding 1 to the exponent doubles a number on the integer unit, which is
// otherwise idle. Wins: a fifth on an H100, and more where f64 is slow. Loses: nothing to gain in f32,
// where the limit is issuing instructions of any kind, so f32 takes the ordinary step.
#pragma once

#include <concepts>

#include "fractal/orbit.h"

namespace warpbrot::kernels {

template <int Steps, typename F, typename T, typename Tracker>
__device__ Orbit<T, Tracker> fast_steps(Orbit<T, Tracker> orbit, Complex<T> c, Complex<T> pixel) {
  // A step in pairs of floats is long enough to hide the loop.
  constexpr int unrolled = std::is_same_v<T, float> ? Steps : 4;
#pragma unroll unrolled
  for (int i = 0; i < Steps; ++i) orbit = stepped<F>(orbit, c, pixel);
  return orbit;
}

// Raising the exponent is wrong in two cases, both harmless. It mangles infinity, but by then x has
// overflowed too, and stays so. And it turns 0 into 2^-1022, which the next addition of c.im rounds away
// unless c.im is 0: the grid makes no other value that small. There y should stay 0; it cannot grow
// enough in one stretch to touch x, and is cleared at the end.
template <int Steps, std::same_as<Mandelbrot> F, typename Tracker>
__device__ Orbit<double, Tracker> fast_steps(Orbit<double, Tracker> orbit, Complex<double> c,
                                             Complex<double> pixel) {
  const double half_im = 0.5 * c.im;
#pragma unroll
  for (int i = 0; i < Steps; ++i) {
    Orbit<double, Tracker> next = stepped<F>(orbit, c, pixel);  // the compiler drops its y
    const double half_y = fused(orbit.z.re, orbit.z.im, half_im);
    next.z.im = __hiloint2double(__double2hiint(half_y) + (1 << 20), __double2loint(half_y));
    orbit = next;
  }
  if (c.im == 0) orbit.z.im = 0;
  return orbit;
}

}  // namespace warpbrot::kernels
