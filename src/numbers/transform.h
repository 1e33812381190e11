// The fast Fourier transform that squares a polynomial, seen as taking remainders.
//
// A polynomial modulo x^m - r is known from its four remainders modulo x^(m/4) - w i^k, where w^4 = r. It
// starts modulo x^length - 1, is folded into a few parts, and each part is split in four until only numbers
// are left. They are squared, and the splits are undone. Nothing is ever reordered.
#pragma once

#include <array>
#include <vector>

#include "numbers/complex.h"

namespace warpbrot {

// T is a double, or a vector of them.
template <typename T>
using Quad = std::array<Complex<T>, 4>;

// w, w^2 and w^3.
template <typename T>
using Twiddles = std::array<Complex<T>, 3>;

template <typename T>
WARPBROT_SHARED Complex<T> turned(const Complex<T>& a, const Complex<T>& w) {
  return {neg_fused(a.im, w.im, a.re * w.re), fused(a.re, w.im, a.im * w.re)};
}

template <typename T>
WARPBROT_SHARED Complex<T> turned_back(const Complex<T>& a, const Complex<T>& w) {
  return {fused(a.im, w.im, a.re * w.re), neg_fused(a.re, w.im, a.im * w.re)};
}

// Result k is the sum of a[j] i^(j k).
template <typename T>
WARPBROT_SHARED Quad<T> butterfly(const Complex<T>& a0, const Complex<T>& a1, const Complex<T>& a2,
                                  const Complex<T>& a3) {
  const Complex<T> even = a0 + a2;
  const Complex<T> odd = a1 + a3;
  const Complex<T> along = a0 - a2;
  const Complex<T> across{a3.im - a1.im, a1.re - a3.re};
  return {even + odd, along + across, even - odd, along - across};
}

// From one coefficient of each quarter, to that coefficient of each remainder.
template <typename T>
WARPBROT_SHARED Quad<T> split_in_four(const Quad<T>& a, const Twiddles<T>& w) {
  return butterfly(a[0], turned(a[1], w[0]), turned(a[2], w[1]), turned(a[3], w[2]));
}

// The way back, times 4.
template <typename T>
WARPBROT_SHARED Quad<T> joined_from_four(const Quad<T>& a, const Twiddles<T>& w) {
  const Quad<T> b = butterfly(a[0], a[3], a[2], a[1]);
  return {b[0], turned_back(b[1], w[0]), turned_back(b[2], w[1]), turned_back(b[3], w[2])};
}

// The last split, the squares and the first join.
template <typename T>
WARPBROT_SHARED Quad<T> squared_in_four(const Quad<T>& a, const Twiddles<T>& w) {
  const Quad<T> b = split_in_four(a, w);
  return joined_from_four<T>({turned(b[0], b[0]), turned(b[1], b[1]), turned(b[2], b[2]), turned(b[3], b[3])},
                             w);
}

// The constants for `parts` parts, each of a power of four coefficients.
struct Transform {
  Transform(int part_count, int coefficients_in_a_part);

  int parts;
  int part_length;
  // Part j is the remainder modulo x^part_length - roots[j].
  std::vector<Complex<double>> roots;
  // For every block that is split: first the parts, then their quarters, and so on.
  std::vector<Twiddles<double>> twiddles;

  [[nodiscard]] int length() const { return parts * part_length; }
};

// Where the twiddles begin of the level that has so many blocks.
WARPBROT_SHARED int first_twiddles(int blocks, int parts) {
  return (blocks - parts) / 3;
}

}  // namespace warpbrot
