// What perturbed kernels look up: the reference orbit, and the BLAs along it.
#pragma once

#include <variant>

#include "numbers/floatexp.h"

namespace warpbrot {

// A bivariate linear approximation (BLA). While dz is small beside the reference, a run of steps is linear:
// dz -> a dz + b dc. Applying one is called a skip.
template <typename N>
struct alignas(alignof(N) > 16 ? alignof(N) : 16) Bla {
  N a;
  N b;
};

// The size_key()s that dz and dc must be below for a BLA. With one for each, a table suits every view.
struct alignas(8) BlaRadii {
  int dz;
  int dc;
};

// They allow a step to drop this much of dz, or less where many such steps add up.
constexpr int log2_bla_tolerance = -24;

// BLAs start at index 1 + 8 block. Those of level k take 8 x 2^k steps, or as many as are left, and start at
// each 2^k-th block. Shorter ones would double the table, and cost as much to find as they save.
constexpr int block_steps = 8;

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

// Borrowed tables, in the memory of whoever iterates.
template <typename N>
struct TableSpans {
  const N* orbit;   // Z_0 to Z_length, and a block of zeros so that a kernel may read ahead
  const N* excess;  // |Z|^2 - R^2 for each; null unless some Z is all but on the escape radius
  const Bla<N>* blas;
  const BlaRadii* radii;
  int length;
  int levels;
};

// `Of` for the complex type of any one perturbed precision.
template <template <typename> class Of>
using ForAnyDeepType = std::variant<Of<Complex<double>>, Of<FloatExp<double>>, Of<FloatExp<FloatPair>>>;

}  // namespace warpbrot
