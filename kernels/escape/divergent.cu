// The baseline: one thread a pixel, a test after every step, and a warp that is 32 pixels of one row.
//
// Wins: it never takes a step that is not needed, so it is hard to beat where pixels escape at once.
// Loses: a warp runs as long as its slowest lane, and a strip 32 pixels long crosses many contours.
// The test also adds half as much arithmetic again to each step, and a branch.
#include "kernels/escape/loops.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void divergent(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  step_and_test(work, pixel, probe, work.steps);
  work.hand_in(pixel);
}

cudaError_t launch_divergent(const Pass& pass) {
  return with_work(pass, [&]<typename W>(const W& work) {
    return launch(divergent<W>, thread_per_pixel(pass), pass.stream, work);
  });
}

}  // namespace warpbrot::kernels
