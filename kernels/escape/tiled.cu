// The same loop as `divergent`, launched in blocks 8 wide, so that a warp is a tile of 8x4 pixels.
//
// Wins: pixels that are close have similar counts, so fewer lanes wait. It costs nothing but the
// launch shape, and is the first thing to try in any kernel over an image.
// Loses: where counts are chaotic from one pixel to the next, no shape helps. Each warp also writes
// four short rows instead of one long one, which would matter in a kernel bound by memory.
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

// Word for word the kernel of divergent.cu: the whole cure is in the launch.
template <typename W>
__global__ void tiled(const W work) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  typename W::Pixel pixel;
  const bool has_pixel = work.take(column, row, pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  const auto c = pixel.c;
  auto& [x, y] = pixel.orbit.z;
  while (probe.stays(pixel.n < work.steps && within(pixel.orbit.z, work.points.squared_radius))) {
    work.track(pixel.orbit);
    const auto next_x = fused(x, x, fused(-y, y, c.re));  // x^2 - y^2 + re c
    y = twice_product_plus(x, y, c.im);                   // 2xy + im c
    x = next_x;
    ++pixel.n;
  }
  work.hand_in(pixel);
}

// A warp is 32 threads of a block, in reading order. So in a block 8 wide it is 4 rows of 8.
static_assert(info(Kernel::tiled).block == BlockShape{8, 16} &&
              info(Kernel::divergent).block == BlockShape{32, 4});

cudaError_t launch_tiled(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);  // 8 x 16
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_work(pass, [&](const auto& work) { tiled<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
