// One pixel's orbit: a formula's z together with a tracker's state, from the first step to the field.
#pragma once

#include "fractal/field.h"
#include "fractal/trackers.h"

namespace warpbrot {

template <typename T, typename Tracker>
struct Orbit {
  using State = typename Tracker::template State<Complex<T>>;

  Complex<T> z;
  State state;

  [[nodiscard]] WARPBROT_SHARED State tracked() const { return state; }
};

// Nothing must take no room. [[no_unique_address]] would see to that, but nvcc then copies z byte by byte.
template <typename T>
struct Orbit<T, Untracked> {
  Complex<T> z;

  Orbit() = default;
  WARPBROT_SHARED Orbit(const Complex<T>& value, Nothing /*state*/) : z(value) {}
  [[nodiscard]] WARPBROT_SHARED static Nothing tracked() { return {}; }
};

template <typename F, typename Tracker, typename T>
WARPBROT_SHARED Orbit<T, Tracker> first_orbit(const PatchGrid<T>& points, const Complex<T>& point) {
  if constexpr (F::is_classic) {
    return {};
  } else {
    return {points.template first_z_of<F>(point), Tracker::state_of(points.first_z_by_pixel)};
  }
}

// The tracker's state after a step from z. Unless it uses the derivative, the compiler drops that.
template <typename Tracker, typename F, typename State, typename N, typename ByC>
WARPBROT_SHARED State tracked_step(const F& formula, const State& state, const N& z, const ByC& by_c) {
  return Tracker::stepped(formula.family, state, rough(z), formula.derivative(rough(z)), by_c);
}

// `by_c` is Tracker::state_of(c_by_pixel).
template <typename T, typename Tracker, typename ByC>
WARPBROT_SHARED Orbit<T, Tracker> stepped(const AnyFormula& formula, const Orbit<T, Tracker>& orbit,
                                          const Complex<T>& c, const ByC& by_c,
                                          const Complex<T>& lower_power) {
  return {formula.step(orbit.z, c, lower_power),
          Tracker::stepped(formula.family, orbit.tracked(), rough(orbit.z),
                           formula.derivative_from(rough(lower_power)), by_c)};
}

template <typename F, typename T, typename Tracker, typename ByC>
WARPBROT_SHARED Orbit<T, Tracker> stepped(const F& formula, const Orbit<T, Tracker>& orbit,
                                          const Complex<T>& c, const ByC& by_c) {
  if constexpr (F::is_quadratic) {
    return {formula.step(orbit.z, c), tracked_step<Tracker>(formula, orbit.tracked(), orbit.z, by_c)};
  } else {
    return stepped(formula, orbit, c, by_c, formula.lower_power(orbit.z));
  }
}

template <typename F, typename T, typename Tracker>
WARPBROT_SHARED Orbit<T, Tracker> stepped(const PatchGrid<T>& points, const Orbit<T, Tracker>& orbit,
                                          const Complex<T>& c) {
  return stepped(F(points.formula), orbit, c, Tracker::state_of(points.c_by_pixel));
}

// Writes the tracker's channels of a finished orbit. It has no branch, so that loops over it vectorise.
template <typename F, typename T, typename Tracker>
WARPBROT_SHARED void record_channels(const FieldSpan& field, std::size_t at, const PatchGrid<T>& points,
                                     const Orbit<T, Tracker>& orbit, std::uint64_t count) {
  const Sample sample = Tracker::template measure<F>(orbit.z, orbit.tracked(), points);
  for (int i = 0; i < channel_count; ++i) {
    if (Tracker::channels().has(i)) field.values[i][at] = count != points.limit ? sample.values[i] : 0;
  }
}

// Writes its count, and those channels unless the field has none.
template <typename F, typename T, typename Tracker>
WARPBROT_SHARED void record(const FieldSpan& field, std::size_t at, const PatchGrid<T>& points,
                            const Orbit<T, Tracker>& orbit, std::uint64_t count) {
  field.count[at] = count;
  if (field[Channel::fraction] != nullptr) record_channels<F>(field, at, points, orbit, count);
}

// Calls `visit(formula, tracker)` with the types that fill this field from this grid.
template <typename Visit>
decltype(auto) with_iteration(const Grid& grid, const FieldSpan& field, Visit visit) {
  return with_formula(grid.formula, [&]<typename F>(F formula) {
    return with_tracker<F>(field.channels(), [&](auto tracker) { return visit(formula, tracker); });
  });
}

}  // namespace warpbrot
