// The baseline: one thread a pixel, a test after every step, and a warp that is 32 pixels of one row.
//
// Wins: it never takes a step that is not needed, so it is hard to beat where pixels escape at once.
// Loses: a warp runs as long as its slowest lane, and a strip 32 pixels long crosses many contours.
// The test also adds half as much arithmetic again to each step, and a branch.
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

// W fixes the number type: float, double, or a pair of floats. In each, fused(a, b, c) is a * b + c.
template <typename W>
__global__ void divergent(const W work) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  typename W::Pixel pixel;
  const bool has_pixel = work.take(column, row, pixel);
  typename W::Probe probe(work.tally, has_pixel);  // only counts lanes, in the lab's instrumented build
  if (!has_pixel) return;

  const auto c = pixel.c;
  auto& [x, y] = pixel.orbit.z;
  // While x^2 + y^2 <= R^2. A lane that leaves the loop idles until the last lane of its warp has left too.
  while (probe.stays(pixel.n < work.steps && within(pixel.orbit.z, work.points.squared_radius))) {
    work.track(pixel.orbit);
    const auto next_x = fused(x, x, fused(-y, y, c.re));  // x^2 - y^2 + re c
    y = twice_product_plus(x, y, c.im);                   // 2xy + im c
    x = next_x;
    ++pixel.n;
  }
  work.hand_in(pixel);
}

cudaError_t launch_divergent(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);  // 32 x 4, unless the lab sweeps it
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_work(pass, [&](const auto& work) { divergent<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

cudaError_t describe_divergent(const Pass& pass, cudaFuncAttributes& attributes) {
  with_work(pass, [&]<typename W>(const W& /*work*/) { cudaFuncGetAttributes(&attributes, divergent<W>); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
