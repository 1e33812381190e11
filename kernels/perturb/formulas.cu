// The perturbed kernels for Julia sets, higher powers, the Burning Ship and the Tricorn. `divergent` and
// `tiled` look for a skip in every move. A turn of `fast` is one skip, or all the steps up to the next index
// at which skips start.
//
// Turns win where lanes have drifted apart along the reference: they all search together, once in eight
// steps. They lose where nearly every move is a skip, as that lane waits for the others' steps.
#include "kernels/perturb/work.cuh"

namespace warpbrot::kernels {

template <typename W>
__global__ void deep_formula(const W work, bool in_turns) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  const auto& maths = work.maths;
  while (probe.stays(work.goes_on(pixel))) {
    if (const Skip skip = pixel.best_skip(maths)) {
      pixel.arrive(maths, pixel.move_by_skip(maths, skip));
      continue;
    }
    // A lane that rebases again and again may never get to such an index.
    int steps_left = in_turns ? block_steps : 1;
    do {
      pixel.step(maths);
    } while (--steps_left > 0 && pixel.running && !maths.has_blas(pixel.m));
  }
  work.hand_in(pixel);
}

cudaError_t launch_deep_formula(const Pass& pass) {
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  with_deep_work<AnyFormula>(pass, [&](const auto& work) {
    deep_formula<<<blocks, threads, 0, pass.stream>>>(work, pass.method.kernel == Kernel::fast);
  });
  return cudaGetLastError();
}

cudaError_t describe_deep_formula(const Pass& pass, cudaFuncAttributes& attributes) {
  with_deep_work<AnyFormula>(
      pass, [&]<typename W>(const W& /*work*/) { cudaFuncGetAttributes(&attributes, deep_formula<W>); });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
