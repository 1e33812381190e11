// No branch depends on the data: every lane runs to the limit, and a select freezes a finished pixel.
//
// Wins: never by much. It ties where every pixel needs all its steps anyway.
// Loses: everywhere else, by the ratio of the limit to the mean count. Its warp efficiency is nearly
// 100%, because a lane that computes a value and drops it still counts as active.
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void branchless(const W work) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  typename W::Pixel pixel;
  const bool has_pixel = work.take(column, row, pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  const auto c = pixel.c;
  auto& [x, y] = pixel.orbit.z;
#pragma unroll 8
  for (int trip = 0; probe.stays(trip < work.steps); ++trip) {
    const bool inside = within(pixel.orbit.z, work.points.squared_radius);
    auto tracked = pixel.orbit;
    work.track(tracked);
    const auto next_x = fused(x, x, fused(-y, y, c.re));  // x^2 - y^2 + re c
    const auto next_y = twice_product_plus(x, y, c.im);   // 2xy + im c

    // Selects, not branches.
    pixel.orbit = inside ? tracked : pixel.orbit;
    x = inside ? next_x : x;
    y = inside ? next_y : y;
    pixel.n += inside ? 1 : 0;
  }
  work.hand_in(pixel);
}

cudaError_t launch_branchless(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_work(pass, [&](const auto& work) { branchless<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
