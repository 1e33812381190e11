// Round a minibrot, the reference is one period long, and a pixel takes it as one step and one skip, millions
// of times. These laps are the same moves in a loop of their own.
//
// Wins: the search is gone, and the BLA stays in registers with its products by dc.
// Loses: the warp's other lanes wait.
#pragma once

#include "fractal/deep_pixel.h"

namespace warpbrot::kernels {

// For a running pixel at index 0. It stops there again, or finishes.
template <typename Maths>
__device__ __forceinline__ void take_laps(const Maths& maths, DeepPixel<Maths>& pixel) {
  constexpr int most_laps = 32;
  if (maths.length() < 2) return;
  const auto blas = maths.blas_at(1);
  const BlaRadii radii = maths.radii_of(blas, blas.top_level);
  if (pixel.dc_key >= radii.dc) return;
  const auto& whole = blas.bla[blas.top_level];
  const auto first = maths.reference(1);
#pragma unroll 1
  for (int lap = 0; lap < most_laps && pixel.running && pixel.last_m == maths.length(); ++lap) {
    const auto at = maths.stepped(pixel.offset, pixel.dc, pixel.reference, pixel.z);
    const int key = size_key(at.dz);
    if (key >= radii.dz || maths.needs_attention(size_key(first + at.dz), key, 1, pixel.last_m)) return;
    pixel.offset = maths.skipped(at, pixel.dc, whole);
    ++pixel.moves;
    pixel.arrive(maths, maths.length());
  }
}

}  // namespace warpbrot::kernels
