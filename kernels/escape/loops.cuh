// The two ways to advance a pixel: a test after every step, or one test after many.
#pragma once

#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

// The textbook loop. A lane that leaves it idles until the last lane of its warp has left too.
template <typename W>
__device__ void step_and_test(const W& work, typename W::Pixel& pixel, typename W::Probe& probe, int until) {
  while (probe.stays(pixel.n < until && work.inside(pixel.orbit))) {
    pixel.orbit = work.step(pixel.orbit, pixel.c);
    ++pixel.n;
  }
  probe.rejoin();
}

// Takes a stretch of steps on a copy and tests once. An orbit that has left the radius never returns (it
// grows, then turns NaN), so passing the test vouches for every step. Failing leaves the pixel as it
// was, for step_and_test to find the exact count.
template <typename W>
__device__ bool try_stretch(const W& work, typename W::Pixel& pixel) {
  typename W::Z z = pixel.orbit;
#pragma unroll
  for (int i = 0; i < deferred_steps; ++i) z = work.step(z, pixel.c);
  if (!within(z.z, work.points.safe_squared_radius)) return false;
  pixel.orbit = z;
  pixel.n += deferred_steps;
  return true;
}

}  // namespace warpbrot::kernels
