// Tests once in 32 steps. When the test fails, rolls back and repeats that stretch step by step.
//
// Wins: on long orbits, where nearly every instruction is now one of the four that a step needs.
// Loses: each pixel pays for up to 32 wasted steps and 32 repeated ones, which is most of the work
// where counts are small. Lanes still wait for the slowest of their warp.
#include "kernels/escape/loops.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void unrolled(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  bool inside = true;
  while (probe.stays(inside && pixel.n + deferred_steps <= work.steps, deferred_steps)) {
    inside = try_stretch(work, pixel);
  }
  probe.rejoin();
  step_and_test(work, pixel, probe, work.steps);
  work.hand_in(pixel);
}

cudaError_t launch_unrolled(const Pass& pass) {
  return with_work(pass, [&]<typename W>(const W& work) {
    return launch(unrolled<W>, thread_per_pixel(pass), pass.stream, work);
  });
}

}  // namespace warpbrot::kernels
