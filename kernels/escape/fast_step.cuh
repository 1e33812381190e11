// Untested steps of power 2 in f64 with three FMAs each instead of four operations, and the same result to
// the bit.
//
// y' = 2 (xy + c.im / 2), and adding 1 to the exponent doubles a number on the integer unit, which is
// otherwise idle. Wins: a fifth on an H100, and more where f64 is slow. Loses: nothing to gain in f32,
// where the limit is issuing instructions of any kind, so f32 takes the ordinary step.
#pragma once

#include "fractal/orbit.h"

namespace warpbrot::kernels {

template <int Steps, int Unrolled, typename F, typename T, typename Tracker>
__device__ Orbit<T, Tracker> plain_steps(const PatchGrid<T>& points, Orbit<T, Tracker> orbit, Complex<T> c) {
#pragma unroll Unrolled
  for (int i = 0; i < Steps; ++i) orbit = stepped<F>(points, orbit, c);
  return orbit;
}

// Raising the exponent is wrong in two cases, both harmless. It mangles infinity, but by then x has
// overflowed too, and stays so. And it turns 0 into 2^-1022, which the next addition of c.im rounds away
// unless c.im is about as small.
template <int Steps, int Unrolled, typename F, typename Tracker>
__device__ Orbit<double, Tracker> halved_steps(const PatchGrid<double>& points, Orbit<double, Tracker> orbit,
                                               Complex<double> c) {
  const double half_im = 0.5 * c.im;
#pragma unroll Unrolled
  for (int i = 0; i < Steps; ++i) {
    Orbit<double, Tracker> next = stepped<F>(points, orbit, c);  // the compiler drops its y
    const Complex<double> z = folded_by(F::family, orbit.z);
    const double half_y = fused(z.re, z.im, half_im);
    next.z.im = __hiloint2double(__double2hiint(half_y) + (1 << 20), __double2loint(half_y));
    orbit = next;
  }
  return orbit;
}

template <int Steps, typename F, typename T, typename Tracker>
__device__ Orbit<T, Tracker> fast_steps(const PatchGrid<T>& points, Orbit<T, Tracker> orbit, Complex<T> c) {
  // A long step hides the loop.
  constexpr int unrolled = std::is_same_v<Tracker, Jacobian> ? 4 : F::is_classic ? Steps : 16;
  if constexpr (!F::is_quadratic) {
    return plain_steps<Steps, 1, F>(points, orbit, c);
  } else if constexpr (!std::is_same_v<T, double>) {
    return plain_steps < Steps, std::is_same_v<T, float> ? unrolled : 4, F > (points, orbit, c);
  } else if constexpr (F::is_classic) {
    // The grid makes no tiny c.im but 0. There y should stay 0, and cannot grow enough in a stretch to touch
    // x.
    orbit = halved_steps<Steps, unrolled, F>(points, orbit, c);
    if (c.im == 0) orbit.z.im = 0;
    return orbit;
  } else {
    // The y of a real c's Julia set may sink to any size.
    return fabs(c.im) < 0x1p-900 ? plain_steps<Steps, unrolled, F>(points, orbit, c)
                                 : halved_steps<Steps, unrolled, F>(points, orbit, c);
  }
}

}  // namespace warpbrot::kernels
