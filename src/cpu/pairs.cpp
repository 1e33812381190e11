// `simd` in pairs of floats: the textbook loop over a row of lanes, vectorised by the compiler.
//
// Wins: never, as every CPU has quick f64. It lets a machine without a GPU draw exactly what one with slow
// f64 draws.
#include <algorithm>

#include "cpu/chunk.h"
#include "cpu/columns.h"
#include "fractal/orbit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/pairs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

constexpr int pair_lanes = 32;

template <typename F, typename Tracker>
void iterate_lanes(const Chunk& chunk, const PatchGrid<FloatPair>& points, int first, int count) {
  constexpr int steps_between_checks = 16;
  Column<Complex<FloatPair>, pair_lanes> z{};
  Column<Complex<FloatPair>, pair_lanes> c{};
  Column<typename Tracker::template State<Complex<FloatPair>>, pair_lanes> tracked{};
  std::array<int, pair_lanes> wanted{};
  std::array<std::uint64_t, pair_lanes> counts{};
  for (int i = 0; i < count; ++i) {
    const auto point = points.point((first + i) % chunk.patch.width, (first + i) / chunk.patch.width);
    const auto start = first_orbit<F, Tracker>(points, point);
    c.set(i, points.c_of<F>(point));
    z.set(i, start.z);
    tracked.set(i, start.tracked());
    wanted[i] = chunk.method.shortcuts && F::is_classic && Mandelbrot::is_plainly_interior(c[i]) ? 0 : 1;
    counts[i] = wanted[i] != 0 ? 0 : points.limit;
  }
  const auto orbit = [&](int i) __attribute__((always_inline)) {
    return Orbit<FloatPair, Tracker>{z[i], tracked[i]};
  };
  auto landmarks = z;
  bool any = true;
  for (std::uint64_t done = 0; any && done < points.limit; done += steps_between_checks) {
    chunk.progress.throw_if_cancelled();
    std::array<int, pair_lanes> taken{};
    for (std::uint64_t n = done; n < std::min(points.limit, done + steps_between_checks); ++n) {
      for (int i = 0; i < pair_lanes; ++i) {
        const int goes_on = wanted[i] & static_cast<int>(within(z[i], points.squared_radius));
        const auto next = stepped<F>(points, orbit(i), c[i]);
        z.set(i, next.z, goes_on != 0);
        tracked.set(i, next.tracked(), goes_on != 0);
        taken[i] += goes_on;
      }
    }
    for (int i = 0; i < pair_lanes; ++i) counts[i] += taken[i];
    if (chunk.method.shortcuts) {
      // An exact repeat of z is a cycle for ever (Brent's method).
      for (int i = 0; i < pair_lanes; ++i) {
        if (taken[i] != steps_between_checks || !identical(z[i], landmarks[i])) continue;
        counts[i] = points.limit;
        wanted[i] = taken[i] = 0;
      }
      if ((done & (done - 1)) == 0) landmarks = z;
    }
    any = std::count(taken.begin(), taken.end(), steps_between_checks) > 0;
  }
  for (int i = 0; i < count; ++i) record<F>(chunk.field, first + i, points, orbit(i), counts[i]);
  chunk.progress.advance(count);
}

void pairs(const Chunk& chunk) {
  const PatchGrid<FloatPair> points(chunk.grid, chunk.patch);
  const auto samples = static_cast<int>(chunk.patch.size());
  with_iteration(chunk.grid, chunk.field, [&]<typename F, typename Tracker>(F, Tracker) {
    for (int first = 0; first < samples; first += pair_lanes)
      iterate_lanes<F, Tracker>(chunk, points, first, std::min(pair_lanes, samples - first));
  });
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(pairs);

void iterate_pairs(const Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(pairs)(chunk);
}

}  // namespace warpbrot::cpu
#endif
