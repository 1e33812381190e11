// A block of perturbed steps with no branch between them, and one verdict after. Where it is given, the
// result is that of single steps to the last bit.
#pragma once

#include "fractal/perturbation.h"

namespace warpbrot {

// `at` is the offset at index m, and `reference` the orbit's value there. Returns false, with nothing
// changed, if a step before the last may need attention.
template <typename F, typename Tracker>
WARPBROT_SHARED bool take_whole_block(const Perturbation<Complex<double>, F, Tracker>& maths, int m,
                                      Complex<double> reference, Complex<double> dc,
                                      Offset<Complex<double>, Tracker>& at) {
  auto trial = at;
  Complex<double> z = reference + at.dz;
  int room = 0;
  WARPBROT_UNROLLED
  for (int i = 1; i < block_steps; ++i) {
    trial = maths.stepped(trial, dc, reference, z);
    reference = maths.reference(m + i);
    z = reference + trial.dz;
    room = smaller(room, finite_size_key(z) - finite_size_key(trial.dz));
  }
  // An orbit that has escaped only grows, so that is tested once.
  if (maths.has_cancelled(room, 0) || maths.may_have_escaped(size_key(z))) return false;
  at = maths.stepped(trial, dc, reference, z);
  return true;
}

// A floatexp whose exponent is held for a block, so that only plain numbers are left. Scaling by a power of
// two rounds nothing, as long as they stay far from the ends of their range.
template <typename T>
struct HeldExponent {
  Complex<T> value;
  int exponent;

  WARPBROT_SHARED explicit HeldExponent(FloatExp<T> a) : value{a.re, a.im}, exponent(a.exponent) {}

  [[nodiscard]] WARPBROT_SHARED Complex<T> in_these_units(FloatExp<T> a) const {
    return unscaled(FloatExp<T>{a.re, a.im, a.exponent - exponent});
  }
  [[nodiscard]] WARPBROT_SHARED FloatExp<T> whole() const { return {value.re, value.im, exponent}; }
  [[nodiscard]] WARPBROT_SHARED bool is_in_range() const {
    const int bits = leading_bits(value.re, value.im);
    return bits > bits_of(-margin) && bits < bits_of(margin);
  }

  // In octaves from 1. It leaves room below for a dip within the block, and for the last digits.
  static constexpr int margin = std::is_same_v<T, double> ? 400 : 36;
  WARPBROT_SHARED static int bits_of(int power) {
    return (Leading<Rough<T>>::bias + power) << Leading<Rough<T>>::fraction_bits;
  }
};

// It takes half the operations of floatexp's own steps in pairs of floats, and a quarter in doubles.
template <typename T, typename F, typename Tracker>
WARPBROT_SHARED bool take_whole_block(const Perturbation<FloatExp<T>, F, Tracker>& maths, int m,
                                      FloatExp<T> reference, FloatExp<T> dc,
                                      Offset<FloatExp<T>, Tracker>& at) {
  constexpr bool tracks = std::is_same_v<Tracker, Derivative>;
  // Only a state that is linear in the pixel may be scaled with it.
  if constexpr (!tracks && !std::is_same_v<Tracker, Untracked>) return false;
  using Held = HeldExponent<T>;
  Held dz(at.dz);
  HeldExponent<Rough<T>> derivative(maths.pixel());
  if constexpr (tracks) derivative = HeldExponent<Rough<T>>(at.state);
  const Complex<T> point = dz.in_these_units(dc);
  const Complex<Rough<T>> pixel = derivative.in_these_units(maths.pixel());

  Complex<T> z;
  int room = 0;
  WARPBROT_UNROLLED
  for (int i = 0; i < block_steps; ++i) {
    const Complex<T> value = unscaled(i == 0 ? reference : maths.reference(m + i));
    const Complex<T> offset = unscaled(dz.whole());
    z = value + offset;
    const int least = larger(leading_bits(offset.re, offset.im), Held::bits_of(-Held::margin));
    room = smaller(room, leading_bits(z.re, z.im) - least);
    if constexpr (tracks) derivative.value = tracked_step<Derivative>(F(), derivative.value, z, pixel);
    dz.value = F::perturbed_step(value, z, dz.value, point);
  }
  constexpr int doubtful_octaves = 5;
  if (room < Held::bits_of(-doubtful_octaves) - Held::bits_of(0) || !dz.is_in_range() ||
      !derivative.is_in_range() || maths.may_have_escaped(size_key(FloatExp<T>{z.re, z.im, 0})))
    return false;
  at.dz = normalised(dz.whole());
  if constexpr (tracks) at.state = normalised(derivative.whole());
  return true;
}

}  // namespace warpbrot
