// The iteration z -> z^2 + c. Every kernel on every back end rounds exactly as this file does.
#pragma once

#include "numbers/float_pair.h"

namespace warpbrot {

// With `WithDerivative`, the orbit also carries its derivative by the pixel's column, from which the distance
// estimate comes. That costs nine operations a step instead of four.
template <typename T, bool WithDerivative>
struct Orbit {
  T x;
  T y;
};

template <typename T>
struct Orbit<T, true> {
  T x;
  T y;
  Rough<T> dx;
  Rough<T> dy;
};

// 2xy + c.im. A GPU's register file feeds two operands a cycle, so f32, whose FMAs issue every cycle,
// runs a fifth faster with a constant for the third.
WARPBROT_SHARED float next_y(float x, float y, float c_im) {
  return fused(x * y, 2.0F, c_im);
}

WARPBROT_SHARED double next_y(double x, double y, double c_im) {
  return fused(x + x, y, c_im);
}

WARPBROT_SHARED FloatPair next_y(FloatPair x, FloatPair y, FloatPair c_im) {
  return fused(x * 2.0F, y, c_im);
}

// `pixel` is the change in c from one column to the next.
template <typename T, bool WithDerivative>
WARPBROT_SHARED Orbit<T, WithDerivative> stepped(Orbit<T, WithDerivative> z, Complex<T> c,
                                                 [[maybe_unused]] Complex<T> pixel) {
  Orbit<T, WithDerivative> next;
  next.x = fused(z.x, z.x, fused(-z.y, z.y, c.re));
  next.y = next_y(z.x, z.y, c.im);
  if constexpr (WithDerivative) {
    using R = Rough<T>;
    const R two_x = static_cast<R>(z.x) + static_cast<R>(z.x);
    const R two_y = static_cast<R>(z.y) + static_cast<R>(z.y);
    next.dx = fused(two_x, z.dx, fused(-two_y, z.dy, static_cast<R>(pixel.re)));
    next.dy = fused(two_x, z.dy, fused(two_y, z.dx, static_cast<R>(pixel.im)));
  }
  return next;
}

template <typename T, bool WithDerivative>
WARPBROT_SHARED Rough<T> squared_length(Orbit<T, WithDerivative> z) {
  const auto x = static_cast<Rough<T>>(z.x);
  const auto y = static_cast<Rough<T>>(z.y);
  return fused(x, x, y * y);
}

// False for NaN, which an orbit becomes when it overflows between two tests.
template <typename T, bool WithDerivative>
WARPBROT_SHARED bool within(Orbit<T, WithDerivative> z, T squared_radius) {
  return squared_length(z) <= squared_radius;
}

// The high parts decide, except very near the radius.
template <bool WithDerivative>
WARPBROT_SHARED bool within(Orbit<FloatPair, WithDerivative> z, FloatPair squared_radius) {
  const float rough_excess = squared_length(z) - squared_radius.high;
  if (!(fabsf(rough_excess) < squared_radius.high * 0x1p-20F)) return rough_excess < 0;
  return fused(z.x, z.x, fused(z.y, z.y, -squared_radius)).high <= 0;
}

// True inside the main cardioid or the period-2 disc. The margin leaves out the points so near the
// rim that rounding could let them escape, so the shortcut never changes a count.
template <typename T>
WARPBROT_SHARED bool in_main_bulbs(Complex<T> c) {
  constexpr T margin = sizeof(T) == sizeof(float) ? T(0x1p-17) : T(0x1p-44);
  const T im2 = c.im * c.im;
  const T from_cusp = c.re - T(0.25);
  const T q = fused(from_cusp, from_cusp, im2);
  const T cardioid = fused(q, q + from_cusp, T(-0.25) * im2);
  const T disc = fused(c.re + T(1), c.re + T(1), im2 - T(0.0625));
  return (cardioid < disc ? cardioid : disc) < -margin;
}

WARPBROT_SHARED bool in_main_bulbs(Complex<FloatPair> c) {
  return in_main_bulbs(Complex<float>{c.re.high, c.im.high});
}

}  // namespace warpbrot
