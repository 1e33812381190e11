// What perturbed kernels look up: the reference orbit, and the BLAs along it.
#pragma once

#include <cstddef>
#include <vector>

#include "numbers/portable.h"

namespace warpbrot {

// A bivariate linear approximation (BLA). While dz is small beside the reference, a run of steps is linear:
// dz -> a dz + b dc. Applying one is called a skip.
template <typename N>
struct alignas(16) Bla {
  N a;
  N b;
};

// BLAs start at index 1 + 4 block. Those of level k take 4 x 2^k steps, or as many as are left, and start at
// each 2^k-th block. Shorter ones would double the table and save little.
constexpr int block_steps = 4;

WARPBROT_SHARED int bits_set(unsigned value) {
#ifdef __CUDA_ARCH__
  return __popc(value);
#else
  return __builtin_popcount(value);
#endif
}

// The BLAs of one block lie together, shortest first, so this is also where those of the block before end.
WARPBROT_SHARED int first_bla_of(int block, int levels) {
  return block == 0 ? 0 : levels + 2 * (block - 1) - bits_set(block - 1);
}

// In the memory of whoever iterates, and in the number type of one precision.
struct DeepPointers {
  const void* orbit;   // Z_0 to Z_length
  const void* excess;  // |Z|^2 - R^2 for each; null unless some Z is all but on the escape radius
  const void* blas;
  const int* radii;  // for each BLA, the size_key() that dz must be below
  int length;
  int levels;
};

struct DeepTables {
  std::vector<std::byte> orbit;
  std::vector<std::byte> excess;
  std::vector<std::byte> blas;
  std::vector<int> radii;
  int length = 0;
  int levels = 0;

  [[nodiscard]] DeepPointers pointers() const {
    return {orbit.data(), excess.empty() ? nullptr : excess.data(), blas.data(), radii.data(), length,
            levels};
  }
};

}  // namespace warpbrot
