// Perturbation with its two kinds of move kept apart, in 8x4 warps. Skips start only at every eighth index,
// so a lane that finds none takes eight steps at once, with one test after them. If that fails, it takes them
// again with a test after each.
//
// Wins: most moves are steps, and they run without a search or a branch between them.
// Loses: a lane that skips waits for the others' eight steps, so a view that is nearly all skips gains
// nothing. Where hardly any pixel skips, the host changes to lockstep.cu.
#include "kernels/perturb/turn.cuh"
#include "kernels/perturb/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void deep_fast(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  while (probe.stays(work.goes_on(pixel))) take_turn<true>(work.maths, pixel);
  work.hand_in(pixel);
}

cudaError_t launch_deep_fast(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_deep_work(pass, [&](const auto& work) { deep_fast<<<blocks, threads, 0, pass.stream>>>(work); });
  return cudaGetLastError();
}

cudaError_t load_deep_kernels(Precision precision) {
  return with_deep_type(precision, []<typename N>(N /*zero*/) {
    cudaFuncAttributes
        attributes;  // asking for them loads the usual kernel, and the module of all the others
    return cudaFuncGetAttributes(&attributes, deep_fast<DeepWork<N, Mandelbrot, Derivative, NoProbe>>);
  });
}

}  // namespace warpbrot::kernels
