// The maps that are iterated. Each is one type, written once for every complex type N: floats, doubles, pairs
// of floats, SIMD vectors, floatexp and MPFR. Every kernel on every back end rounds exactly as this file
// does.
#pragma once

#include "numbers/floatexp.h"

namespace warpbrot {

// z -> z^2 + c.
struct Mandelbrot {
  template <typename N>
  WARPBROT_SHARED static N step(const N& z, const N& c) {
    return squared_plus(z, c);
  }

  // Of a step, by z.
  template <typename N>
  WARPBROT_SHARED static N derivative(const N& z) {
    return doubled(z);
  }

  // The next dz, where z = Z + dz and Z is the reference's value: (2 Z + dz) dz + dc. Subtracting the
  // reference's step from the pixel's would cancel all the digits that matter.
  template <typename N>
  WARPBROT_SHARED static N perturbed_step(const N& reference, const N& z, const N& dz, const N& dc) {
    return times_plus(reference + z, dz, dc);
  }

  // Below 0 inside the main cardioid or the period-2 disc. Near their rims its slope is at most 2.
  template <typename R>
  WARPBROT_SHARED static R outside_body(const Complex<R>& c) {
    const R im2 = c.im * c.im;
    const R from_cusp = c.re - R(0.25);
    const R q = fused(from_cusp, from_cusp, im2);
    const R cardioid = fused(q, q + from_cusp, R(-0.25) * im2);
    const R disc = fused(c.re + R(1), c.re + R(1), im2 - R(0.0625));
    return cardioid < disc ? cardioid : disc;
  }

  // A shortcut. The margin leaves out the points so near the rim that rounding could let them escape, so it
  // never changes a count.
  template <typename T>
  WARPBROT_SHARED static bool is_plainly_interior(const Complex<T>& c) {
    using R = Rough<T>;
    constexpr R margin = sizeof(R) == sizeof(float) ? R(0x1p-17) : R(0x1p-44);
    return outside_body(rough(c)) < -margin;
  }
};

// A view's choice among them.
enum class Formula { mandelbrot };

// Calls `visit` with the formula's type. It is the only place that lists them.
template <typename Visit>
decltype(auto) with_formula(Formula formula, Visit visit) {
  switch (formula) {
    case Formula::mandelbrot:
      break;
  }
  return visit(Mandelbrot());
}

}  // namespace warpbrot
