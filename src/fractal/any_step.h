// A perturbed step of any formula. It has three stages with no branch in them, so that a CPU can run each
// over many pixels at once.
//
// With W and w the folded values of the reference and the pixel, the next dz is
// (w - W) (w^(d-1) + w^(d-2) W + ... + W^(d-1)) + dc. Neither factor is found by subtracting.
#pragma once

#include "fractal/trackers.h"

namespace warpbrot {

// The reference at one index.
template <typename N>
struct Fold {
  using Sides = Complex<Rough<PartOf<N>>>;

  Partwise<PartOf<N>> parts;  // only for the Burning Ship
  Sides sides;                // negative for a part that the fold negates
  N folded;

  WARPBROT_SHARED Fold(Family family, N value, const Partwise<PartOf<N>>* all_parts, int m)
      : parts(family == Family::burning_ship ? all_parts[m] : Partwise<PartOf<N>>{}),
        sides(family == Family::burning_ship ? rough(Complex<PartOf<N>>{parts.re, parts.im})
                                             : Sides{1, family == Family::tricorn ? -1.0F : 1.0F}),
        folded(reflected(value, sides)) {}
};

template <typename N>
struct HalfStep {
  N folded;
  N difference;
  N sum;
  RoughOf<N> lower_power;
  typename Fold<N>::Sides sides;
};

// |X + x| - |X| is x while both are on one side of 0, and 2X + x if not, with the sign of X + x. This makes x
// the one or the other, and `side` that of X + x. X is `mantissa` 2^exponent in the units of x.
template <typename T>
WARPBROT_SHARED void cross_fold(T mantissa, int exponent, T& x, Rough<T>& side) {
  constexpr int far_larger = 60;
  const T reference = mantissa * scale_for<T>(smaller(exponent, far_larger));
  const auto own_side = static_cast<Rough<T>>(reference + x);
  x = reference * (1 - flipped_by(flipped_by(Rough<T>(1), side), own_side)) + x;
  side = own_side;
}

template <bool IsShip, typename N>
WARPBROT_SHARED HalfStep<N> begin_step(const Fold<N>& reference, N z, N dz) {
  typename Fold<N>::Sides sides = reference.sides;
  if constexpr (IsShip) {
    cross_fold(reference.parts.re, reference.parts.re_exponent - exponent_of(dz), dz.re, sides.re);
    cross_fold(reference.parts.im, reference.parts.im_exponent - exponent_of(dz), dz.im, sides.im);
  }
  const N folded = reflected(z, sides);
  return {folded, reflected(dz, sides), reference.folded + folded, rough(folded), sides};
}

// One round of Horner's rule, for each power of W from 2 to d - 1.
template <typename N>
WARPBROT_SHARED HalfStep<N> raise_step(HalfStep<N> step, N power_of_reference) {
  step.sum = times_plus(step.sum, step.folded, power_of_reference);
  step.lower_power = step.lower_power * rough(step.folded);
  return step;
}

template <typename N>
WARPBROT_SHARED N dz_after(const HalfStep<N>& step, N dc) {
  return times_plus(step.sum, step.difference, dc);
}

template <typename N>
WARPBROT_SHARED Nothing tracked_after(const HalfStep<N>& /*step*/, AnyFormula /*formula*/, Nothing state,
                                      Nothing /*by_c*/) {
  return state;
}

template <typename N, typename R>
WARPBROT_SHARED Tangents<R> tracked_after(const HalfStep<N>& step, AnyFormula formula,
                                          const Tangents<R>& state, const Tangents<R>& by_c) {
  return Jacobian::raised<R>({reflected(state.right, step.sides), reflected(state.up, step.sides)},
                             formula.derivative_from(step.lower_power), by_c);
}

// The first two stages, for one pixel.
template <typename N>
WARPBROT_SHARED HalfStep<N> half_step(AnyFormula formula, const Fold<N>& reference, N z, N dz) {
  HalfStep<N> step = formula.family == Family::burning_ship ? begin_step<true>(reference, z, dz)
                                                            : begin_step<false>(reference, z, dz);
  N power = reference.folded;
  for (int degree = 2; degree < formula.power; ++degree) {
    power = power * reference.folded;
    step = raise_step(step, power);
  }
  return step;
}

}  // namespace warpbrot
