// What perturbed kernels look up: the reference orbit, and the BLAs along it.
#pragma once

#include <variant>
#include <vector>

#include "numbers/floatexp.h"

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

// Borrowed tables, in the memory of whoever iterates.
template <typename N>
struct TableSpans {
  const N* orbit;   // Z_0 to Z_length
  const N* excess;  // |Z|^2 - R^2 for each; null unless some Z is all but on the escape radius
  const Bla<N>* blas;
  const int* radii;  // for each BLA, the size_key() that dz must be below
  int length;
  int levels;
};

template <typename N>
struct Tables {
  std::vector<N> orbit;
  std::vector<N> excess;
  std::vector<Bla<N>> blas;
  std::vector<int> radii;
  int length = 0;
  int levels = 0;

  [[nodiscard]] TableSpans<N> spans() const {
    return {orbit.data(), excess.empty() ? nullptr : excess.data(), blas.data(), radii.data(), length,
            levels};
  }
};

// `Of` for the complex type of any one perturbed precision.
template <template <typename> class Of>
using ForAnyDeepType = std::variant<Of<Complex<double>>, Of<FloatExp<double>>, Of<FloatExp<FloatPair>>>;

struct DeepTables {
  ForAnyDeepType<Tables> typed;

  // Throws if they were made for another precision.
  template <typename N>
  [[nodiscard]] TableSpans<N> spans() const {
    return std::get<Tables<N>>(typed).spans();
  }
};

}  // namespace warpbrot
