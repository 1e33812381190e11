// The maps that are iterated: z -> fold(z)^power + c. Each is one type, written once for every complex type
// N: floats, doubles, pairs of floats and SIMD vectors. Every kernel on every back end rounds exactly as this
// file does.
#pragma once

#include <array>

#include "numbers/floatexp.h"

namespace warpbrot {

// The fold is nothing, |Re z| + i |Im z|, and the conjugate.
enum class Family { mandelbrot, burning_ship, tricorn };

constexpr int highest_power = 16;

// A view's choice among them.
struct Formula {
  Family family = Family::mandelbrot;
  int power = 2;
  bool is_julia = false;  // a pixel is the first z, and not c

  // The Mandelbrot set of z^2 + c, for which there are more shortcuts.
  [[nodiscard]] constexpr bool is_classic() const { return *this == Formula(); }
  bool operator==(const Formula&) const = default;
};

template <typename N>
WARPBROT_SHARED N folded_by(Family family, const N& z) {
  if (family == Family::burning_ship) return {magnitude(z.re), magnitude(z.im)};
  return family == Family::tricorn ? conjugate(z) : z;
}

// What the fold at z does to a small change of z.
template <typename N>
WARPBROT_SHARED N folded_by(Family family, const N& change, const N& z) {
  if (family == Family::burning_ship) return reflected(change, z);
  return family == Family::tricorn ? conjugate(change) : change;
}

// Power 2, with the fold known to the compiler.
template <Family Kind>
struct Quadratic {
  static constexpr Family family = Kind;
  static constexpr bool is_classic = false;
  static constexpr bool is_quadratic = true;
  static constexpr bool is_analytic = Kind == Family::mandelbrot;

  Quadratic() = default;
  WARPBROT_SHARED explicit Quadratic(Formula /*formula*/) {}

  template <typename N>
  WARPBROT_SHARED static N step(const N& z, const N& c) {
    return squared_plus(folded(z), c);
  }

  // Of a step, by the folded z.
  template <typename N>
  WARPBROT_SHARED static N derivative(const N& z) {
    return doubled(folded(z));
  }

 private:
  template <typename N>
  WARPBROT_SHARED static N folded(const N& z) {
    if constexpr (is_analytic) {
      return z;
    } else {
      return folded_by(Kind, z);
    }
  }
};

// Any of them, chosen at run time. Its branches are the same for every pixel, so no warp diverges on them.
struct AnyFormula {
  static constexpr bool is_classic = false;
  static constexpr bool is_quadratic = false;
  static constexpr bool is_analytic = false;

  Family family;
  int power;

  WARPBROT_SHARED explicit AnyFormula(Formula formula) : family(formula.family), power(formula.power) {}

  // fold(z)^(power - 1), by squaring. The step and its derivative share it. A CPU raises several vectors at
  // once, so that the branches are few and the products overlap.
  template <typename N, std::size_t Count>
  [[nodiscard]] WARPBROT_SHARED std::array<N, Count> lower_powers(std::array<N, Count> bases) const {
    WARPBROT_UNROLLED
    for (std::size_t i = 0; i < Count; ++i) bases[i] = folded_by(family, bases[i]);
    const int exponent = power - 1;
    std::array<N, Count> raised = bases;
    for (int bit = exponent >= 8 ? 4 : exponent >= 4 ? 2 : exponent / 2; bit > 0; bit /= 2) {
      WARPBROT_UNROLLED
      for (std::size_t i = 0; i < Count; ++i) raised[i] = raised[i] * raised[i];
      if ((exponent & bit) == 0) continue;
      WARPBROT_UNROLLED
      for (std::size_t i = 0; i < Count; ++i) raised[i] = raised[i] * bases[i];
    }
    return raised;
  }
  template <typename N>
  [[nodiscard]] WARPBROT_SHARED N lower_power(const N& z) const {
    return lower_powers<N, 1>({z})[0];
  }

  template <typename N>
  [[nodiscard]] WARPBROT_SHARED N step(const N& z, const N& c, const N& lower) const {
    return times_plus(lower, folded_by(family, z), c);
  }
  template <typename N>
  [[nodiscard]] WARPBROT_SHARED N step(const N& z, const N& c) const {
    return step(z, c, lower_power(z));
  }

  template <typename N>
  [[nodiscard]] WARPBROT_SHARED N derivative_from(const N& lower) const {
    return times_real(lower, power);
  }
  template <typename N>
  [[nodiscard]] WARPBROT_SHARED N derivative(const N& z) const {
    return derivative_from(lower_power(z));
  }
};

// The Mandelbrot set of z^2 + c. Its kernels carry nothing for the others, not even for its Julia sets.
struct Mandelbrot : Quadratic<Family::mandelbrot> {
  static constexpr bool is_classic = true;
  using Quadratic::Quadratic;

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

// Calls `visit` with the fastest type for a formula that is not the classic one.
template <typename Visit>
decltype(auto) with_other_formula(Formula formula, Visit visit) {
  if (formula.power > 2) return visit(AnyFormula(formula));
  if (formula.family == Family::burning_ship) return visit(Quadratic<Family::burning_ship>());
  if (formula.family == Family::tricorn) return visit(Quadratic<Family::tricorn>());
  return visit(Quadratic<Family::mandelbrot>());
}

template <typename Visit>
decltype(auto) with_formula(Formula formula, Visit visit) {
  return formula.is_classic() ? visit(Mandelbrot()) : with_other_formula(formula, visit);
}

// The same for a perturbed view, whose kernels are too large to compile for each.
template <typename Visit>
decltype(auto) with_deep_formula(Formula formula, Visit visit) {
  return formula.is_classic() ? visit(Mandelbrot()) : visit(AnyFormula(formula));
}

}  // namespace warpbrot
