// What perturbed kernels look up: the reference orbit, and the BLAs along it.
#pragma once

#include <array>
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

// The same for any formula. While no pixel is on another side of a fold than the reference, a fold is a
// reflection. So dz is only turned, scaled and perhaps mirrored, while dc goes through any real 2x2 matrix.
template <typename N>
struct FoldedBla {
  N a;
  N b;
  N b_of_conjugate;
  Rough<PartOf<N>> side;  // -1 if dz is mirrored, else 1

  WARPBROT_SHARED N operator()(N dz, N dc) const {
    dz.im = flipped_by(dz.im, side);
    return times_plus(a, dz, b * dc + b_of_conjugate * conjugate(dc));
  }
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

// The higher terms of a BLA. With x and y, which are dz and dc scaled by powers of two, a run of steps is
// dz -> a dz (1 + x C(x) + y Q(x)) + (b + b_by_y y) dc. That holds for a dz a million times larger, and costs
// about seven steps. So only the BLAs of series_level and above have one.
constexpr int series_level = 2;
constexpr int series_degree = 6;  // in dz
constexpr int series_cross_terms = 3;

template <typename N>
struct alignas(16) Series {
  using Term = Complex<Rough<PartOf<N>>>;

  std::array<Term, series_degree - 1> c;
  std::array<Term, series_cross_terms> q;
  N b_by_y;
  int log2_x_by_dz;
  int log2_y_by_dc;
};

// Below these, the terms left out come to under 2^-24 of dz: x^6 + 5 x^3 y + 3 y^2, and less.
constexpr double largest_series_x = 0.044;
constexpr double largest_series_y = 4.3e-5;

// They lie as the BLAs do. `block` must be a multiple of 2^series_level.
WARPBROT_SHARED int first_series_of(int block, int levels) {
  return first_bla_of(block >> series_level, levels - series_level);
}

// Borrowed tables, in the memory of whoever iterates.
template <typename N>
struct TableSpans {
  const N* orbit;   // Z_0 to Z_length, and a block of zeros so that a kernel may read ahead
  const N* excess;  // |Z|^2 - R^2 for each; null unless some Z is all but on the escape radius
  const Bla<N>* blas;
  const BlaRadii* radii;
  const Series<N>* series;
  const BlaRadii* series_radii;
  int length;
  int levels;
  // Other formulas than the classic one have these in place of `blas` and the series.
  const FoldedBla<N>* folded_blas;
  const Partwise<PartOf<N>>* parts;  // of each Z, for the Burning Ship
  // A Julia set has two references in one table: the orbit of 0 up to `critical_length`, to which pixels
  // rebase, and that of the view's centre from `first_index`. Otherwise those are `length` and 0.
  int critical_length;
  int first_index;
};

// `Of` for the complex type of any one perturbed precision.
template <template <typename> class Of>
using ForAnyDeepType = std::variant<Of<Complex<double>>, Of<FloatExp<double>>, Of<FloatExp<FloatPair>>>;

}  // namespace warpbrot
