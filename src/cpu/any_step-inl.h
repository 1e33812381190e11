// The first two stages of fractal/any_step.h for a group of pixels at one index. Each is a loop that the
// compiler vectorises, with the formula's branches outside it. Compiled once for each instruction set.
#if defined(WARPBROT_CPU_ANY_STEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_ANY_STEP_INL_H
#undef WARPBROT_CPU_ANY_STEP_INL_H
#else
#define WARPBROT_CPU_ANY_STEP_INL_H
#endif

#include "cpu/block_of_steps-inl.h"
#include "fractal/any_step.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

template <typename N>
struct HalfSteps {
  Column<N, group> folded, difference, sum;
  Column<RoughOf<N>, group> lower_power;
  Column<typename Fold<N>::Sides, group> sides;

  WARPBROT_SHARED HalfStep<N> operator[](int i) const {
    return {folded[i], difference[i], sum[i], lower_power[i], sides[i]};
  }
};

template <typename N>
class StagedStep {
 public:
  WARPBROT_SHARED StagedStep(AnyFormula formula, const Fold<N>& fold, N reference)
      : formula_(formula), fold_(fold), reference_(reference) {
    N power = fold.folded;
    for (int degree = 2; degree < formula.power; ++degree) powers_[degree] = power = power * fold.folded;
  }

  template <typename Offsets>
  WARPBROT_SHARED void take(const Offsets& dz, int first, HalfSteps<N>& HWY_RESTRICT steps) const {
    formula_.family == Family::burning_ship ? begin<true>(dz, first, steps) : begin<false>(dz, first, steps);
    for (int degree = 2; degree < formula_.power; ++degree) {
      const N power = powers_[degree];
      WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
      for (int i = 0; i < group; ++i) {
        const HalfStep<N> step = raise_step(steps[i], power);
        steps.sum.set(i, step.sum);
        steps.lower_power.set(i, step.lower_power);
      }
    }
  }

 private:
  template <bool IsShip, typename Offsets>
  WARPBROT_SHARED void begin(const Offsets& dz, int first, HalfSteps<N>& HWY_RESTRICT steps) const {
    WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
    for (int i = 0; i < group; ++i) {
      const HalfStep<N> step = begin_step<IsShip>(fold_, reference_ + dz[first + i], dz[first + i]);
      steps.folded.set(i, step.folded);
      steps.difference.set(i, step.difference);
      steps.sum.set(i, step.sum);
      steps.lower_power.set(i, step.lower_power);
      steps.sides.set(i, step.sides);
    }
  }

  AnyFormula formula_;
  Fold<N> fold_;
  N reference_;
  std::array<N, highest_power> powers_;
};

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
