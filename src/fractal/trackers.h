// How the channels are computed. A tracker is what an orbit carries beside z, and what it makes of that once
// the orbit has escaped. Kernels take one as a type and know nothing of its maths.
//
// A tracker's State is Nothing, one complex number, or Tangents; N is the kernel's complex type. `by_c` is
// the same for c.
#pragma once

#include "fractal/channels.h"
#include "fractal/deep_tables.h"
#include "fractal/formulas.h"
#include "fractal/grid.h"

namespace warpbrot {

struct Nothing {};

WARPBROT_SHARED Nothing normalised(Nothing state) {
  return state;
}

WARPBROT_SHARED Nothing unscaled(Nothing state) {
  return state;
}

template <typename N>
WARPBROT_SHARED Tangents<N> normalised(const Tangents<N>& state) {
  return {normalised(state.right), normalised(state.up)};
}

template <typename N>
WARPBROT_SHARED Tangents<Complex<PartOf<N>>> unscaled(const Tangents<N>& state) {
  return {unscaled(state.right), unscaled(state.up)};
}

// The z that escaped, as `direction` / `shrink`. A high power leaves it too large to square in floats.
struct LastZ {
  Complex<float> direction;  // the larger part is 1
  float shrink;
  float log2_squared_length;

  template <typename T>
  WARPBROT_SHARED explicit LastZ(const Complex<T>& z) {
    constexpr float largest = 0x1.fp127F;
    const float x = clamped(static_cast<float>(z.re), -largest, largest);
    const float y = clamped(static_cast<float>(z.im), -largest, largest);
    const float size = clamped(fabsf(x), fabsf(y), largest);
    shrink = 1 / size;
    direction = {x * shrink, y * shrink};
    log2_squared_length = fused(2.0F, portable_log2(size), portable_log2(squared_length(direction)));
  }
};

// Carries nothing, and so gives what the last z alone can tell.
struct Untracked {
  static constexpr Channels channels() { return Channel::fraction; }

  template <typename N>
  using State = Nothing;

  template <typename N>
  WARPBROT_SHARED static Nothing state_of(const Tangents<N>& /*tangents*/) {
    return {};
  }

  template <typename N, typename ByC>
  WARPBROT_SHARED static Nothing stepped(Family /*family*/, Nothing state, const N& /*z*/, const N& /*slope*/,
                                         const ByC& /*by_c*/) {
    return state;
  }

  template <typename Linear, typename ByC>
  WARPBROT_SHARED static Nothing skipped(Nothing state, const Linear& /*bla*/, const ByC& /*by_c*/) {
    return state;
  }

  template <typename F, typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, Nothing /*state*/, const PatchGrid<T>& points) {
    float fraction = 0;
    if constexpr (F::is_quadratic) {
      const float overshoot = portable_log2(portable_log2(static_cast<float>(squared_length(z))));
      fraction = 1.0F + points.log2_log2_squared_radius - overshoot;
    } else {
      const float overshoot = portable_log2(LastZ(z).log2_squared_length);
      fraction = fused(points.log2_log2_squared_radius - overshoot, points.steps_in_a_squaring, 1.0F);
    }
    Sample sample;
    sample[Channel::fraction] = clamped(fraction, 0.0F, 1.0F);
    return sample;
  }
};

// The distance is ln|z| over the gradient of ln|z|, and within a factor of two of the truth. It is zero where
// the derivative overflowed.
WARPBROT_SHARED Sample with_distance(Sample sample, float log2_squared_length, Tangents<float> gradient,
                                     float squared_gradient) {
  constexpr float half_ln2 = 0.34657359F;
  const float scale = half_ln2 * log2_squared_length / squared_gradient;
  const bool finite = squared_gradient < 1e30F;
  sample[Channel::distance_x] = finite ? gradient.right * scale : 0.0F;
  sample[Channel::distance_y] = finite ? gradient.up * scale : 0.0F;
  return sample;
}

// Never 0.
WARPBROT_SHARED float squared_size(float x, float y) {
  return fused(x, x, fused(y, y, 1e-30F));
}

// Carries the derivative of z by the pixel's column, from which that by its row follows if there is no fold.
// A step of z^2 + c then has nine operations, not four.
struct Derivative {
  static constexpr Channels channels() {
    return Untracked::channels() | Channel::distance_x | Channel::distance_y;
  }

  template <typename N>
  using State = RoughOf<N>;

  template <typename N>
  WARPBROT_SHARED static N state_of(const Tangents<N>& tangents) {
    return tangents.right;
  }

  // `z` is the value before the step, and `slope` the formula's derivative there.
  template <typename N>
  WARPBROT_SHARED static N stepped(Family /*family*/, const N& derivative, const N& /*z*/, const N& slope,
                                   const N& by_c) {
    return times_plus(slope, derivative, by_c);
  }

  template <typename N>
  WARPBROT_SHARED static State<N> skipped(const State<N>& derivative, const Bla<N>& bla,
                                          const RoughOf<N>& by_c) {
    return times_plus(rough(bla.a), derivative, rough(bla.b) * by_c);
  }

  template <typename F, typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, const Complex<Rough<T>>& derivative,
                                        const PatchGrid<T>& points) {
    const auto length2 = static_cast<float>(squared_length(z));
    const float shrink = 1.0F / sqrtf(length2);
    const float x = static_cast<float>(z.re) * shrink;
    const float y = static_cast<float>(z.im) * shrink;
    const float dx = static_cast<float>(derivative.re) * shrink;
    const float dy = static_cast<float>(derivative.im) * shrink;
    const float right = fused(x, dx, y * dy);
    const float up = fused(right, points.up_over_right.re, fused(y, dx, -(x * dy)) * points.up_over_right.im);
    // Without a stretch the two are equal, and stored pictures have the rounding of the second.
    const float squared_gradient = points.is_stretched ? squared_size(right, up) : squared_size(dx, dy);
    return with_distance(Untracked::measure<F>(z, {}, points), portable_log2(length2), {right, up},
                         squared_gradient);
  }
};

// Carries both derivatives, which a fold makes independent.
struct Jacobian {
  static constexpr Channels channels() { return Derivative::channels(); }

  template <typename N>
  using State = Tangents<RoughOf<N>>;

  template <typename N>
  WARPBROT_SHARED static Tangents<N> state_of(const Tangents<N>& tangents) {
    return tangents;
  }

  // After the fold.
  template <typename N>
  WARPBROT_SHARED static Tangents<N> raised(const Tangents<N>& state, const N& slope,
                                            const Tangents<N>& by_c) {
    return {times_plus(slope, state.right, by_c.right), times_plus(slope, state.up, by_c.up)};
  }

  template <typename N>
  WARPBROT_SHARED static Tangents<N> stepped(Family family, const Tangents<N>& state, const N& z,
                                             const N& slope, const Tangents<N>& by_c) {
    return raised<N>({folded_by(family, state.right, z), folded_by(family, state.up, z)}, slope, by_c);
  }

  template <typename N>
  WARPBROT_SHARED static State<N> skipped(const State<N>& state, const FoldedBla<N>& bla,
                                          const State<N>& by_c) {
    const FoldedBla<RoughOf<N>> map{rough(bla.a), rough(bla.b), rough(bla.b_of_conjugate), bla.side};
    return {map(state.right, by_c.right), map(state.up, by_c.up)};
  }

  template <typename F, typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, const Tangents<Complex<Rough<T>>>& state,
                                        const PatchGrid<T>& points) {
    const LastZ last(z);
    const float scale = points.tangent_unit / squared_length(last.direction);
    const auto slope_along = [&](const Complex<Rough<T>>& tangent) {
      return scale * fused(last.direction.re, static_cast<float>(tangent.re) * last.shrink,
                           last.direction.im * (static_cast<float>(tangent.im) * last.shrink));
    };
    const Tangents<float> gradient{slope_along(state.right), slope_along(state.up)};
    return with_distance(Untracked::measure<F>(z, {}, points), last.log2_squared_length, gradient,
                         squared_size(gradient.right, gradient.up));
  }
};

// Whether a step is dearer for what it carries.
inline bool needs_tracking(Channels wanted) {
  return !Untracked::channels().has(wanted.among(Channels::tracked()));
}

// Calls `visit` with the cheapest tracker that gives all the tracked channels among the `wanted`, for the
// formula's type F.
template <typename F, typename Visit>
decltype(auto) with_tracker(Channels wanted, Visit visit) {
  using Tracker = std::conditional_t<F::is_analytic, Derivative, Jacobian>;
  static_assert(Tracker::channels() == Channels::tracked(), "no tracker gives the new channel");
  return needs_tracking(wanted) ? visit(Tracker()) : visit(Untracked());
}

// A field that kernels write to has all the channels of one tracker, or none; and both those of a cycle, or
// neither. This is the least such set.
inline Channels channels_computed_for(Channels wanted) {
  if (!wanted.among(cycle_channels).empty()) wanted = wanted | cycle_channels;
  if (wanted.empty()) return wanted;
  return wanted | (needs_tracking(wanted) ? Channels::tracked() : Untracked::channels());
}

}  // namespace warpbrot
