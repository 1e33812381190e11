#include "kernels/deep_work.cuh"
#include "kernels/work.cuh"

namespace warpbrot::kernels {

template <int V, typename W>
__global__ void deep_fast(const W work) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;
  const auto& maths = work.maths;
  if constexpr (V == 1) {
    while (work.goes_on(pixel)) {
      for (int level; pixel.running && (level = pixel.skip_level(maths)) >= 0;) pixel.skip(maths, level);
      if (!pixel.running) break;
#pragma unroll
      for (int i = 0; i < block_steps; ++i) {
        pixel.step(maths);
        if (!pixel.running || maths.has_skips(pixel.m)) break;
      }
    }
  } else if constexpr (V == 2) {
    while (work.goes_on(pixel)) {
      const int level = pixel.skip_level(maths);
      if (level >= 0) {
        pixel.skip(maths, level);
        continue;
      }
      do pixel.step(maths);
      while (pixel.running && !maths.has_skips(pixel.m));
    }
  } else {
    // whole block of steps untested
    while (work.goes_on(pixel)) {
      int level;
      while (pixel.running && (level = pixel.skip_level(maths)) >= 0) pixel.skip(maths, level);
      if (!pixel.running) break;
      if (maths.has_skips(pixel.m) && pixel.try_steps(maths)) continue;
      do pixel.step(maths);
      while (pixel.running && !maths.has_skips(pixel.m));
    }
  }
  work.hand_in(pixel);
}

cudaError_t launch_deep_fast(const Pass& pass) {
  const int v = getenv("WB_V") ? atoi(getenv("WB_V")) : 1;
  return with_deep_work(pass, [&]<typename W>(const W& work) {
    return launch(v == 1   ? deep_fast<1, W>
                  : v == 2 ? deep_fast<2, W>
                           : deep_fast<3, W>,
                  thread_per_pixel(pass), pass.stream, work);
  });
}

}  // namespace warpbrot::kernels
