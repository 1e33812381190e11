// The function of the even/odd experiment: each element takes one of several sides of a branch.
#pragma once

#include "base/warp.h"
#include "numbers/portable.h"

namespace warpbrot {

// What picks an element's side: its position, or its value.
enum class Condition { lane, data };

struct Branching {
  Condition condition;
  int paths;   // from 1 to warp_size
  int length;  // the FMAs in each side
};

WARPBROT_SHARED int path_of(const Branching& branching, unsigned index, float value) {
  const unsigned key = branching.condition == Condition::lane ? index : same_bits<std::uint32_t>(value) >> 8;
  return static_cast<int>(branching.paths == 2 ? key % 2 : key % branching.paths);
}

WARPBROT_SHARED constexpr float side_constant(int path) {
  return 1.9F - static_cast<float>(path) / 128;
}

// Chaotic maps of [-1, 1]: no compiler can shorten them, and a single wrong step shows in the result.
WARPBROT_SHARED float side(int path, float value, int length) {
  const float constant = side_constant(path);
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
  for (int i = 0; i < length; ++i) {
    value = path % 2 == 0 ? fused(value, value, -constant) : fused(-value, value, constant);
  }
  return value;
}

// The even/odd kernels write out side(0, ...) and side(1, ...) with these.
constexpr float even_constant = side_constant(0);
constexpr float odd_constant = side_constant(1);

// The element that a thread takes so that each warp meets one residue of index % paths.
WARPBROT_SHARED unsigned regrouped_index(unsigned thread, unsigned paths) {
  const unsigned warp = thread / warp_size;
  return (warp / paths * warp_size + thread % warp_size) * paths + warp % paths;
}

}  // namespace warpbrot
