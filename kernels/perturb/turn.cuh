// A lane's turn: one skip, or the steps up to the next index at which skips start.
#pragma once

#include "kernels/perturb/laps.cuh"

namespace warpbrot::kernels {

// Returns whether it was a whole block of steps.
template <bool TakesLaps = false, typename Maths>
__device__ __forceinline__ bool take_turn(const Maths& maths, DeepPixel<Maths>& pixel) {
  int end = pixel.m + block_steps;
  bool is_whole_block = false;
  if (const Skip skip = pixel.best_skip(maths)) {
    end = pixel.move_by_skip(maths, skip);
  } else {
    is_whole_block = pixel.move_by_whole_block(maths);
    if (!is_whole_block) end = pixel.move_within_block(maths);
  }
  pixel.arrive(maths, end);  // where the warp is together again
  if (TakesLaps && pixel.running && pixel.m == 0) take_laps(maths, pixel);
  if (pixel.running && pixel.m == 0) pixel.step(maths);  // blocks start at index 1
  return is_whole_block;
}

}  // namespace warpbrot::kernels
