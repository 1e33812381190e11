// No branch depends on the data: every lane runs to the limit, and a select freezes a finished pixel.
//
// Wins: never by much. It ties where every pixel needs all its steps anyway.
// Loses: everywhere else, by the ratio of the limit to the mean count. Its warp efficiency is nearly
// 100%, because a lane that computes a value and drops it still counts as active.
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void branchless(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  for (int trip = 0; probe.stays(trip < work.steps); ++trip) {
    const bool inside = work.inside(pixel.orbit);
    const typename W::Z next = work.step(pixel.orbit, pixel.c);
    pixel.orbit = inside ? next : pixel.orbit;
    pixel.n += inside ? 1 : 0;
  }
  work.hand_in(pixel);
}

cudaError_t launch_branchless(const Pass& pass) {
  return with_work(pass, [&]<typename W>(const W& work) {
    return launch(branchless<W>, thread_per_pixel(pass), pass.stream, work);
  });
}

}  // namespace warpbrot::kernels
