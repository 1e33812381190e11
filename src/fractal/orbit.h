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

template <typename F, typename T, typename Tracker>
WARPBROT_SHARED Orbit<T, Tracker> stepped(const Orbit<T, Tracker>& orbit, const Complex<T>& c,
                                          const Complex<T>& pixel) {
  return {F::step(orbit.z, c), Tracker::template stepped<F>(orbit.tracked(), orbit.z, rough(pixel))};
}

// Writes the tracker's channels of a finished orbit. It has no branch, so that loops over it vectorise.
template <typename T, typename Tracker>
WARPBROT_SHARED void record_channels(const FieldSpan& field, std::size_t at, const PatchGrid<T>& points,
                                     const Orbit<T, Tracker>& orbit, std::uint64_t count) {
  const Sample sample = Tracker::measure(orbit.z, orbit.tracked(), points);
  for (int i = 0; i < channel_count; ++i) {
    if (Tracker::channels().has(i)) field.values[i][at] = count != points.limit ? sample.values[i] : 0;
  }
}

// Writes its count, and those channels unless the field has none.
template <typename T, typename Tracker>
WARPBROT_SHARED void record(const FieldSpan& field, std::size_t at, const PatchGrid<T>& points,
                            const Orbit<T, Tracker>& orbit, std::uint64_t count) {
  field.count[at] = count;
  if (field[Channel::fraction] != nullptr) record_channels(field, at, points, orbit, count);
}

// Calls `visit(formula, tracker)` with the types that fill this field from this grid.
template <typename Visit>
decltype(auto) with_iteration(const Grid& grid, const FieldSpan& field, Visit visit) {
  return with_formula(grid.formula, [&](auto formula) {
    return with_tracker(field.channels(), [&](auto tracker) { return visit(formula, tracker); });
  });
}

}  // namespace warpbrot
