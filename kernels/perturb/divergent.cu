// Perturbation as the textbook has it: in each move, a lane looks for a skip, and takes it or steps.
// It is `divergent` and `tiled` at depth.
//
// Wins: it is short. Loses: a warp whose lanes disagree runs both sides of every move, and pays for the
// search even where no skip is possible.
#include "kernels/perturb/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void deep_divergent(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  while (probe.stays(work.goes_on(pixel))) pixel.take_move(work.maths);
  work.hand_in(pixel);
}

cudaError_t launch_deep_divergent(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_deep_work(pass, [&](const auto& work) { deep_divergent<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

cudaError_t describe_deep_divergent(const Pass& pass, cudaFuncAttributes& attributes) {
  with_deep_work(
      pass, [&]<typename W>(const W& /*work*/) { cudaFuncGetAttributes(&attributes, deep_divergent<W>); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
