// The complex numbers of deep zoom: Complex<double>, and FloatExp<T>, whose exponent is an integer of its
// own. Both have the same few operations, all free of branches so that loops over them vectorise.
#pragma once

#include "numbers/complex.h"

namespace warpbrot {

// (re + i im) 2^exponent. When normalised, the larger part is in [1, 2).
template <typename T>
struct FloatExp {
  T re;
  T im;
  int exponent;
};

// Far beyond the deepest zoom's square, and small enough for sums and for size_key().
constexpr int exponent_limit = 1 << 24;

WARPBROT_SHARED int larger(int a, int b) {
  return a > b ? a : b;
}

WARPBROT_SHARED int smaller(int a, int b) {
  return a < b ? a : b;
}

// The top 32 bits of a number without its sign, which order as the magnitudes do.
template <typename T>
struct Leading;

template <>
struct Leading<double> {
  static constexpr int fraction_bits = 20;
  static constexpr int bias = 1023;
  WARPBROT_SHARED static int of(double value) {
    return static_cast<int>(same_bits<std::uint64_t>(value) >> 32) & 0x7fffffff;
  }
  WARPBROT_SHARED static double value(int bits) {
    return same_bits<double>(static_cast<std::uint64_t>(static_cast<std::uint32_t>(bits)) << 32);
  }
};

template <>
struct Leading<float> {
  static constexpr int fraction_bits = 23;
  static constexpr int bias = 127;
  WARPBROT_SHARED static int of(float value) { return same_bits<int>(value) & 0x7fffffff; }
  WARPBROT_SHARED static float value(int bits) { return same_bits<float>(bits); }
};

// 2^exponent; 0 below the type's range, and its largest power above.
template <typename T>
WARPBROT_SHARED Rough<T> scale_for(int exponent) {
  using Bits = Leading<Rough<T>>;
  return Bits::value(smaller(larger(exponent + Bits::bias, 0), 2 * Bits::bias) << Bits::fraction_bits);
}

template <typename T>
WARPBROT_SHARED int leading_bits(T re, T im) {
  return larger(Leading<Rough<T>>::of(static_cast<Rough<T>>(re)),
                Leading<Rough<T>>::of(static_cast<Rough<T>>(im)));
}

template <typename T>
WARPBROT_SHARED FloatExp<T> normalised(FloatExp<T> a) {
  using Bits = Leading<Rough<T>>;
  const int biased = leading_bits(a.re, a.im) >> Bits::fraction_bits;
  const Rough<T> scale = Bits::value((2 * Bits::bias - biased) << Bits::fraction_bits);
  const int exponent = smaller(larger(a.exponent + biased - Bits::bias, -exponent_limit), exponent_limit);
  return {a.re * scale, a.im * scale, biased == 0 ? -exponent_limit : exponent};
}

WARPBROT_SHARED Complex<double> normalised(Complex<double> a) {
  return a;
}

template <typename T>
WARPBROT_SHARED Complex<T> unscaled(FloatExp<T> a) {
  return {a.re * scale_for<T>(a.exponent), a.im * scale_for<T>(a.exponent)};
}

WARPBROT_SHARED Complex<double> unscaled(Complex<double> a) {
  return a;
}

template <typename T>
WARPBROT_SHARED int exponent_of(FloatExp<T> a) {
  return a.exponent;
}

WARPBROT_SHARED int exponent_of(Complex<double> /*a*/) {
  return 0;
}

template <typename T>
WARPBROT_SHARED FloatExp<T> times_power_of_two(FloatExp<T> a, int exponent) {
  return {a.re, a.im, a.exponent + exponent};
}

WARPBROT_SHARED Complex<double> times_power_of_two(Complex<double> a, int exponent) {
  return unscaled(FloatExp<double>{a.re, a.im, exponent});
}

// Sums and products are not normalised.
template <typename T>
WARPBROT_SHARED FloatExp<T> operator+(FloatExp<T> a, FloatExp<T> b) {
  const int exponent = larger(a.exponent, b.exponent);
  const Rough<T> of_a = scale_for<T>(a.exponent - exponent);
  const Rough<T> of_b = scale_for<T>(b.exponent - exponent);
  return {a.re * of_a + b.re * of_b, a.im * of_a + b.im * of_b, exponent};
}

template <typename T>
WARPBROT_SHARED FloatExp<T> operator*(FloatExp<T> a, FloatExp<T> b) {
  return {fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re), a.exponent + b.exponent};
}

// a b + c, normalised. It rounds as plain numbers do.
template <typename T>
WARPBROT_SHARED FloatExp<T> times_plus(FloatExp<T> a, FloatExp<T> b, FloatExp<T> c) {
  const int exponent = larger(a.exponent + b.exponent, c.exponent);
  const Complex<T> sum = times_plus(unscaled(FloatExp<T>{a.re, a.im, a.exponent + b.exponent - exponent}),
                                    {b.re, b.im}, unscaled(FloatExp<T>{c.re, c.im, c.exponent - exponent}));
  return normalised(FloatExp<T>{sum.re, sum.im, exponent});
}

template <typename T>
WARPBROT_SHARED FloatExp<T> squared_plus(FloatExp<T> z, FloatExp<T> c) {
  return times_plus(z, z, c);
}

template <typename T>
WARPBROT_SHARED FloatExp<T> doubled(FloatExp<T> a) {
  return {a.re, a.im, a.exponent + 1};
}

template <typename T>
WARPBROT_SHARED FloatExp<Rough<T>> rough(FloatExp<T> a) {
  return {static_cast<Rough<T>>(a.re), static_cast<Rough<T>>(a.im), a.exponent};
}

template <typename T>
WARPBROT_SHARED bool identical(FloatExp<T> a, FloatExp<T> b) {
  return a.re == b.re && a.im == b.im && a.exponent == b.exponent;
}

// An integer that grows with the larger part, by key_octave for each doubling. Comparing keys costs no
// floating-point operation and, unlike a squared length, cannot underflow.
template <typename N>
constexpr int key_octave = std::is_same_v<N, Complex<double>> ? 1 << 20 : 1 << 5;

WARPBROT_SHARED int size_key(Complex<double> a) {
  return leading_bits(a.re, a.im);
}

template <typename T>
WARPBROT_SHARED int size_key(FloatExp<T> a) {
  using Bits = Leading<Rough<T>>;
  return (leading_bits(a.re, a.im) >> (Bits::fraction_bits - 5)) +
         (a.exponent - Bits::bias) * key_octave<FloatExp<T>>;
}

// size_key() of a number that has not overflowed. A GPU compares the top words as floats, and drops their
// signs for free.
template <typename N>
WARPBROT_SHARED int finite_size_key(N a) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<N, Complex<double>>)
    return __float_as_int(
        fmaxf(fabsf(__int_as_float(__double2hiint(a.re))), fabsf(__int_as_float(__double2hiint(a.im)))));
  else
#endif
    return size_key(a);
}

// A complex number whose parts have an exponent each, so that neither loses its digits beside the other.
template <typename T>
struct Partwise {
  T re;
  T im;
  int re_exponent;
  int im_exponent;
};

// For the host.
template <typename N>
N narrowed_to(FloatExp<double> a) {
  a = normalised(a);
  if constexpr (std::is_same_v<N, Complex<double>>) {
    return unscaled(a);
  } else {
    return {static_cast<PartOf<N>>(a.re), static_cast<PartOf<N>>(a.im), a.exponent};
  }
}

}  // namespace warpbrot
