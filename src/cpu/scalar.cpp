// The textbook loop, one pixel at a time: the CPU's baseline.
//
// Wins: only in clarity. Loses: each step waits for the one before, so most of the core is idle.
// It is compiled for each instruction set only so that fma() is an instruction and not a call.
#include "cpu/chunk.h"
#include "fractal/orbit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/scalar.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

template <typename T, typename F, typename Tracker>
void iterate_pixel(const Chunk& chunk, const PatchGrid<T>& points, int column, int row) {
  constexpr std::uint64_t steps_between_checks = 1 << 20;
  const Complex<T> point = points.point(column, row);
  const Complex<T> c = points.template c_of<F>(point);
  Orbit<T, Tracker> orbit = first_orbit<F, Tracker>(points, point);
  std::uint64_t n = 0;
  while (n < points.limit && within(orbit.z, points.squared_radius)) {
    chunk.progress.throw_if_cancelled();
    const std::uint64_t until = std::min(points.limit, n + steps_between_checks);
    while (n < until && within(orbit.z, points.squared_radius)) {
      orbit = stepped<F>(points, orbit, c);
      ++n;
    }
  }
  record<F>(chunk.field, row * chunk.field.pitch + column, points, orbit, n);
}

template <typename T, typename F, typename Tracker>
void iterate_pixels(const Chunk& chunk) {
  const PatchGrid<T> points(chunk.grid, chunk.patch);
  for (int row = 0; row < chunk.patch.height; ++row) {
    for (int column = 0; column < chunk.patch.width; ++column)
      iterate_pixel<T, F, Tracker>(chunk, points, column, row);
    chunk.progress.advance(chunk.patch.width);
  }
}

void scalar(const Chunk& chunk) {
  with_number_type(chunk.method.precision, [&]<typename T>(T /*zero*/) {
    with_iteration(chunk.grid, chunk.field,
                   [&]<typename F, typename Tracker>(F, Tracker) { iterate_pixels<T, F, Tracker>(chunk); });
  });
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(scalar);

void iterate_scalar(const Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(scalar)(chunk);
}

}  // namespace warpbrot::cpu
#endif
