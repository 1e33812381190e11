// How the channels are computed. A tracker is what an orbit carries beside z, and what it makes of that once
// the orbit has escaped. Kernels take one as a type and know nothing of its maths.
//
// A tracker's State is one complex number, Nothing, or a Pair of states; N is the kernel's complex type.
// `pixel` is the change in c from one column to the next.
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

template <typename First, typename Second>
struct Pair {
  First first;
  Second second;
};

template <typename First, typename Second>
WARPBROT_SHARED Pair<First, Second> normalised(const Pair<First, Second>& state) {
  return {normalised(state.first), normalised(state.second)};
}

template <typename First, typename Second>
WARPBROT_SHARED auto unscaled(const Pair<First, Second>& state) {
  return Pair<decltype(unscaled(state.first)), decltype(unscaled(state.second))>{unscaled(state.first),
                                                                                 unscaled(state.second)};
}

// Carries nothing, and so gives what the last z alone can tell.
struct Untracked {
  static constexpr Channels channels() { return Channel::fraction; }

  template <typename N>
  using State = Nothing;

  template <typename F, typename N>
  WARPBROT_SHARED static Nothing stepped(Nothing state, const N& /*z*/, const RoughOf<N>& /*pixel*/) {
    return state;
  }

  template <typename N>
  WARPBROT_SHARED static Nothing skipped(Nothing state, const Bla<N>& /*bla*/, const RoughOf<N>& /*pixel*/) {
    return state;
  }

  template <typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, Nothing /*state*/, const PatchGrid<T>& points) {
    const float overshoot = portable_log2(portable_log2(static_cast<float>(squared_length(z))));
    Sample sample;
    sample[Channel::fraction] = clamped(1.0F + points.log2_log2_squared_radius - overshoot, 0.0F, 1.0F);
    return sample;
  }
};

// Carries the derivative of z by the pixel's column. A step of z^2 + c then has nine operations, not four.
struct Derivative {
  static constexpr Channels channels() {
    return Untracked::channels() | Channel::distance_x | Channel::distance_y;
  }

  template <typename N>
  using State = RoughOf<N>;

  // `z` is the value before the step.
  template <typename F, typename N>
  WARPBROT_SHARED static State<N> stepped(const State<N>& derivative, const N& z, const RoughOf<N>& pixel) {
    return times_plus(F::derivative(rough(z)), derivative, pixel);
  }

  template <typename N>
  WARPBROT_SHARED static State<N> skipped(const State<N>& derivative, const Bla<N>& bla,
                                          const RoughOf<N>& pixel) {
    return times_plus(rough(bla.a), derivative, rough(bla.b) * pixel);
  }

  // The distance is z ln|z| / z', whose length is within a factor of two of the truth. It is zero where the
  // derivative overflowed.
  template <typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, const Complex<Rough<T>>& derivative,
                                        const PatchGrid<T>& points) {
    constexpr float half_ln2 = 0.34657359F;
    const auto length2 = static_cast<float>(squared_length(z));
    const float shrink = 1.0F / sqrtf(length2);
    const float x = static_cast<float>(z.re) * shrink;
    const float y = static_cast<float>(z.im) * shrink;
    const float dx = static_cast<float>(derivative.re) * shrink;
    const float dy = static_cast<float>(derivative.im) * shrink;
    const float derivative2 = fused(dx, dx, fused(dy, dy, 1e-30F));
    const float scale = half_ln2 * portable_log2(length2) / derivative2;
    const float right = fused(x, dx, y * dy) * scale;
    const float up = fused(y, dx, -(x * dy)) * scale * points.upward;
    const bool finite = derivative2 < 1e30F;

    Sample sample = Untracked::measure(z, {}, points);
    sample[Channel::distance_x] = finite ? right : 0.0F;
    sample[Channel::distance_y] = finite ? up : 0.0F;
    return sample;
  }
};

// Two trackers at once, for channels that need more than the derivative.
template <typename A, typename B>
struct Both {
  static constexpr Channels channels() { return A::channels() | B::channels(); }

  template <typename N>
  using State = Pair<typename A::template State<N>, typename B::template State<N>>;

  template <typename F, typename N>
  WARPBROT_SHARED static State<N> stepped(const State<N>& state, const N& z, const RoughOf<N>& pixel) {
    return {A::template stepped<F>(state.first, z, pixel), B::template stepped<F>(state.second, z, pixel)};
  }

  template <typename N>
  WARPBROT_SHARED static State<N> skipped(const State<N>& state, const Bla<N>& bla, const RoughOf<N>& pixel) {
    return {A::skipped(state.first, bla, pixel), B::skipped(state.second, bla, pixel)};
  }

  template <typename T>
  WARPBROT_SHARED static Sample measure(const Complex<T>& z, const State<Complex<T>>& state,
                                        const PatchGrid<T>& points) {
    Sample sample = A::measure(z, state.first, points);
    const Sample other = B::measure(z, state.second, points);
    for (int i = 0; i < channel_count; ++i) {
      if (B::channels().has(i)) sample.values[i] = other.values[i];
    }
    return sample;
  }
};

// Whether a step is dearer for what it carries.
inline bool needs_tracking(Channels wanted) {
  return !Untracked::channels().has(wanted.among(Channels::tracked()));
}

// Calls `visit` with the cheapest tracker that gives all the tracked channels among the `wanted`.
template <typename Visit>
decltype(auto) with_tracker(Channels wanted, Visit visit) {
  static_assert(Derivative::channels() == Channels::tracked(), "no tracker gives the new channel");
  return needs_tracking(wanted) ? visit(Derivative()) : visit(Untracked());
}

// A field that kernels write to has all the channels of one tracker, or none; and both those of a cycle, or
// neither. This is the least such set.
inline Channels channels_computed_for(Channels wanted) {
  if (!wanted.among(cycle_channels).empty()) wanted = wanted | cycle_channels;
  if (wanted.empty()) return wanted;
  return wanted | with_tracker(wanted, [](auto tracker) { return tracker.channels(); });
}

}  // namespace warpbrot
