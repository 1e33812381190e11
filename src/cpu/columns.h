// Arrays of compound numbers, stored part by part so that loops over them vectorise.
#pragma once

#include <array>

#include "fractal/trackers.h"

namespace warpbrot::cpu {

// For storing in place of `no`. From a plain select, GCC makes AVX2's masked stores, which AMD's CPUs take
// tens of cycles over.
template <typename T>
WARPBROT_SHARED T blend(bool wanted, T yes, T no) {
  using Bits = std::conditional_t<sizeof(T) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;
  const Bits mask = Bits{0} - static_cast<Bits>(wanted);
  return same_bits<T>((same_bits<Bits>(yes) & mask) | (same_bits<Bits>(no) & ~mask));
}

template <typename T, int Size>
struct Column {
  alignas(64) std::array<T, Size> values;

  WARPBROT_SHARED T operator[](int i) const { return values[i]; }
  WARPBROT_SHARED void set(int i, T value, bool wanted = true) {
    values[i] = blend(wanted, value, values[i]);
  }
};

template <int Size>
struct Column<Nothing, Size> {
  WARPBROT_SHARED Nothing operator[](int /*i*/) const { return {}; }
  WARPBROT_SHARED void set(int /*i*/, Nothing /*value*/, bool /*wanted*/ = true) {}
};

template <int Size>
struct Column<FloatPair, Size> {
  Column<float, Size> high, low;

  WARPBROT_SHARED FloatPair operator[](int i) const { return {high[i], low[i]}; }
  WARPBROT_SHARED void set(int i, FloatPair value, bool wanted = true) {
    high.set(i, value.high, wanted);
    low.set(i, value.low, wanted);
  }
};

template <typename T, int Size>
struct Column<Complex<T>, Size> {
  Column<T, Size> re, im;

  WARPBROT_SHARED Complex<T> operator[](int i) const { return {re[i], im[i]}; }
  WARPBROT_SHARED void set(int i, Complex<T> value, bool wanted = true) {
    re.set(i, value.re, wanted);
    im.set(i, value.im, wanted);
  }
};

template <typename T, int Size>
struct Column<FloatExp<T>, Size> {
  Column<T, Size> re, im;
  Column<int, Size> exponent;

  WARPBROT_SHARED FloatExp<T> operator[](int i) const { return {re[i], im[i], exponent[i]}; }
  WARPBROT_SHARED void set(int i, FloatExp<T> value, bool wanted = true) {
    re.set(i, value.re, wanted);
    im.set(i, value.im, wanted);
    exponent.set(i, value.exponent, wanted);
  }
};

template <typename N, int Size>
struct Column<Tangents<N>, Size> {
  Column<N, Size> right, up;

  WARPBROT_SHARED Tangents<N> operator[](int i) const { return {right[i], up[i]}; }
  WARPBROT_SHARED void set(int i, const Tangents<N>& value, bool wanted = true) {
    right.set(i, value.right, wanted);
    up.set(i, value.up, wanted);
  }
};

}  // namespace warpbrot::cpu
