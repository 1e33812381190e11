// `divergent`, `tiled` and `fast` for Julia sets, higher powers, the Burning Ship and the Tricorn. The loop
// is that of divergent.cu, with the step from fractal/formulas.h, and wins and loses where that does. A fold
// costs nothing: a GPU takes |x| or -x as it reads the register.
#include "kernels/escape/fast.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void divergent_formula(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel =
      work.take(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  while (probe.stays(pixel.n < work.steps && work.inside(pixel.orbit))) {
    pixel.orbit = stepped<typename W::Map>(work.points, pixel.orbit, pixel.c);
    ++pixel.n;
  }
  work.hand_in(pixel);
}

template <typename Start>
cudaError_t with_formula_work(const Pass& pass, Start start) {
  with_other_formula(pass.grid.formula, [&]<typename F>(F /*formula*/) { with_work<F>(pass, start); });
  return cudaGetLastError();
}

cudaError_t launch_divergent_formula(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  return with_formula_work(
      pass, [&](const auto& work) { divergent_formula<<<blocks, threads, 0, pass.stream>>>(work); });
}

cudaError_t describe_divergent_formula(const Pass& pass, cudaFuncAttributes& attributes) {
  return with_formula_work(
      pass, [&]<typename W>(const W& /*work*/) { cudaFuncGetAttributes(&attributes, divergent_formula<W>); });
}

cudaError_t launch_fast_formula(const Pass& pass) {
  return with_other_formula(pass.grid.formula,
                            [&]<typename F>(F /*formula*/) { return launch_fast_for<F>(pass); });
}

}  // namespace warpbrot::kernels
