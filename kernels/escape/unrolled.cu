// Tests once in 32 steps. When the test fails, rolls back and repeats that stretch step by step.
//
// Wins: on long orbits, where nearly every instruction is now one of the four that a step needs.
// Loses: each pixel pays for up to 32 wasted steps and 32 repeated ones, which is most of the work
// where counts are small. Lanes still wait for the slowest of their warp.
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void unrolled(const W work) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  typename W::Pixel pixel;
  const bool has_pixel = work.take(column, row, pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  const auto c = pixel.c;
  const auto step = [&](auto& orbit) {
    auto& [x, y] = orbit.z;
    work.track(orbit);
    const auto next_x = fused(x, x, fused(-y, y, c.re));  // x^2 - y^2 + re c
    y = twice_product_plus(x, y, c.im);                   // 2xy + im c
    x = next_x;
  };

  // An orbit that has left the radius never returns: it grows, then turns NaN. So one test after a stretch
  // vouches for all its steps. The stretch runs on a copy, and rolling back is dropping the copy.
  bool inside = true;
  while (probe.stays(inside && pixel.n + deferred_steps <= work.steps, deferred_steps)) {
    auto trial = pixel.orbit;
#pragma unroll
    for (int i = 0; i < deferred_steps; ++i) step(trial);
    inside = within(trial.z, work.points.safe_squared_radius);
    if (inside) {
      pixel.orbit = trial;
      pixel.n += deferred_steps;
    }
  }
  probe.rejoin();

  // The textbook loop finds the exact count.
  while (probe.stays(pixel.n < work.steps && within(pixel.orbit.z, work.points.squared_radius))) {
    step(pixel.orbit);
    ++pixel.n;
  }
  work.hand_in(pixel);
}

cudaError_t launch_unrolled(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_work(pass, [&](const auto& work) { unrolled<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
