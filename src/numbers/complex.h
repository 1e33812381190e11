// Complex numbers over any real type that has +, -, * and fused(): floats, pairs, SIMD vectors and MPFR.
#pragma once

#include <utility>

#include "numbers/float_pair.h"

namespace warpbrot {

template <typename T>
struct Complex {
  T re;
  T im;
};

// c - a b, rounded once. A type that has an instruction for it overloads this.
template <typename T>
WARPBROT_SHARED T neg_fused(const T& a, const T& b, const T& c) {
  return fused(-a, b, c);
}

// 2xy + c.
template <typename T>
WARPBROT_SHARED T twice_product_plus(const T& x, const T& y, const T& c) {
  return fused(x + x, y, c);
}

// A GPU's register file feeds two operands a cycle, so f32, whose FMAs issue every cycle, runs a fifth faster
// with a constant for the third.
WARPBROT_SHARED float twice_product_plus(float x, float y, float c) {
  return fused(x * y, 2.0F, c);
}

WARPBROT_SHARED FloatPair twice_product_plus(FloatPair x, FloatPair y, FloatPair c) {
  return fused(x * 2.0F, y, c);
}

template <typename T>
WARPBROT_SHARED Complex<T> operator+(const Complex<T>& a, const Complex<T>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <typename T>
WARPBROT_SHARED Complex<T> operator-(const Complex<T>& a, const Complex<T>& b) {
  return {a.re - b.re, a.im - b.im};
}

template <typename T>
WARPBROT_SHARED Complex<T> operator*(const Complex<T>& a, const Complex<T>& b) {
  return {fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re)};
}

// a b + c.
template <typename T>
WARPBROT_SHARED Complex<T> times_plus(const Complex<T>& a, const Complex<T>& b, const Complex<T>& c) {
  return {fused(a.re, b.re, neg_fused(a.im, b.im, c.re)), fused(a.re, b.im, fused(a.im, b.re, c.im))};
}

// z^2 + c, in four operations.
template <typename T>
WARPBROT_SHARED Complex<T> squared_plus(const Complex<T>& z, const Complex<T>& c) {
  return {fused(z.re, z.re, neg_fused(z.im, z.im, c.re)), twice_product_plus(z.re, z.im, c.im)};
}

template <typename T>
WARPBROT_SHARED Complex<T> doubled(const Complex<T>& a) {
  return a + a;
}

// These three are for any complex type.
template <typename N>
WARPBROT_SHARED N conjugate(N a) {
  a.im = -a.im;
  return a;
}

// Each part is negated if that of `sides` is negative.
template <typename N, typename R>
WARPBROT_SHARED N reflected(N a, const Complex<R>& sides) {
  a.re = flipped_by(a.re, sides.re);
  a.im = flipped_by(a.im, sides.im);
  return a;
}

template <typename N, typename R>
WARPBROT_SHARED N times_real(N a, const R& factor) {
  a.re = a.re * factor;
  a.im = a.im * factor;
  return a;
}

template <typename T>
WARPBROT_SHARED Complex<Rough<T>> rough(const Complex<T>& a) {
  return {static_cast<Rough<T>>(a.re), static_cast<Rough<T>>(a.im)};
}

// For a complex type: that of its parts, and its rough form.
template <typename N>
using PartOf = decltype(N::re);
template <typename N>
using RoughOf = decltype(rough(std::declval<N>()));

template <typename T>
WARPBROT_SHARED bool identical(const Complex<T>& a, const Complex<T>& b) {
  return a.re == b.re && a.im == b.im;
}

template <typename T>
WARPBROT_SHARED Rough<T> squared_length(const Complex<T>& z) {
  const Complex<Rough<T>> parts = rough(z);
  return fused(parts.re, parts.re, parts.im * parts.im);
}

// x^2 + y^2 <= R^2. False for NaN, which an orbit becomes when it overflows between two tests.
template <typename T>
WARPBROT_SHARED bool within(const Complex<T>& z, T squared_radius) {
  return squared_length(z) <= squared_radius;
}

// The high parts decide, except very near the radius.
WARPBROT_SHARED bool within(const Complex<FloatPair>& z, FloatPair squared_radius) {
  const float rough_excess = squared_length(z) - squared_radius.high;
  if (!(fabsf(rough_excess) < squared_radius.high * 0x1p-20F)) return rough_excess < 0;
  return fused(z.re, z.re, fused(z.im, z.im, -squared_radius)).high <= 0;
}

}  // namespace warpbrot
