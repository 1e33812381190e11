// A vector as a real number type, so that the formulas and trackers run on it unchanged. Compiled once for
// each instruction set.
#if defined(WARPBROT_CPU_SIMD_NUMBER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_SIMD_NUMBER_INL_H
#undef WARPBROT_CPU_SIMD_NUMBER_INL_H
#else
#define WARPBROT_CPU_SIMD_NUMBER_INL_H
#endif

#include "cpu/columns.h"
#include "cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

template <typename T>
struct Simd {
  Vector<T> lanes;
};

// These must not be forced inline: the shared maths is compiled for no instruction set in particular, and
// can take them in only once it is itself inside a kernel. So a kernel's loops are marked HWY_FLATTEN.
template <typename T>
Simd<T> operator+(const Simd<T>& a, const Simd<T>& b) {
  return {hn::Add(a.lanes, b.lanes)};
}

template <typename T>
Simd<T> operator*(const Simd<T>& a, const Simd<T>& b) {
  return {hn::Mul(a.lanes, b.lanes)};
}

template <typename T>
Simd<T> operator*(const Simd<T>& a, int factor) {
  return {hn::Mul(a.lanes, splat(static_cast<T>(factor)))};
}

template <typename T>
Simd<T> magnitude(const Simd<T>& a) {
  return {hn::Abs(a.lanes)};
}

template <typename T>
Simd<T> flipped_by(const Simd<T>& value, const Simd<T>& by) {
  return {hn::Xor(value.lanes, hn::And(by.lanes, hn::SignBit(Tag<T>())))};
}

template <typename T>
Simd<T> operator-(const Simd<T>& a) {
  return {hn::Neg(a.lanes)};
}

template <typename T>
Simd<T> fused(const Simd<T>& a, const Simd<T>& b, const Simd<T>& c) {
  return {mul_add(a.lanes, b.lanes, c.lanes)};
}

template <typename T>
Simd<T> neg_fused(const Simd<T>& a, const Simd<T>& b, const Simd<T>& c) {
  return {neg_mul_add(a.lanes, b.lanes, c.lanes)};
}

// Rounds as a single float's does.
inline Simd<float> twice_product_plus(const Simd<float>& x, const Simd<float>& y, const Simd<float>& c) {
  return fused(x * y, Simd<float>{splat(2.0F)}, c);
}

// Each of the next three is for a real number, a complex one, and Nothing.
template <typename T, int Size>
HWY_INLINE Simd<T> load_lanes(const Column<T, Size>& column, int at) {
  return {load(&column.values[at])};
}

template <typename T, int Size>
HWY_INLINE Complex<Simd<T>> load_lanes(const Column<Complex<T>, Size>& column, int at) {
  return {load_lanes(column.re, at), load_lanes(column.im, at)};
}

template <int Size>
HWY_INLINE Nothing load_lanes(const Column<Nothing, Size>& /*column*/, int /*at*/) {
  return {};
}

template <typename T, int Size>
HWY_INLINE void store_lanes(const Simd<T>& value, Column<T, Size>& column, int at) {
  store(value.lanes, &column.values[at]);
}

template <typename T, int Size>
HWY_INLINE void store_lanes(const Complex<Simd<T>>& value, Column<Complex<T>, Size>& column, int at) {
  store_lanes(value.re, column.re, at);
  store_lanes(value.im, column.im, at);
}

template <int Size>
HWY_INLINE void store_lanes(Nothing /*value*/, Column<Nothing, Size>& /*column*/, int /*at*/) {}

template <typename M, typename T>
HWY_INLINE Simd<T> select_lanes(M mask, const Simd<T>& yes, const Simd<T>& no) {
  return {hn::IfThenElse(mask, yes.lanes, no.lanes)};
}

template <typename M, typename T>
HWY_INLINE Complex<T> select_lanes(M mask, const Complex<T>& yes, const Complex<T>& no) {
  return {select_lanes(mask, yes.re, no.re), select_lanes(mask, yes.im, no.im)};
}

template <typename M>
HWY_INLINE Nothing select_lanes(M /*mask*/, Nothing /*yes*/, Nothing /*no*/) {
  return {};
}

// And for Tangents.
template <typename T, int Size>
HWY_INLINE Tangents<Complex<Simd<T>>> load_lanes(const Column<Tangents<Complex<T>>, Size>& column, int at) {
  return {load_lanes(column.right, at), load_lanes(column.up, at)};
}

template <typename N, typename Columns>
HWY_INLINE void store_lanes(const Tangents<N>& value, Columns& column, int at) {
  store_lanes(value.right, column.right, at);
  store_lanes(value.up, column.up, at);
}

template <typename M, typename N>
HWY_INLINE Tangents<N> select_lanes(M mask, const Tangents<N>& yes, const Tangents<N>& no) {
  return {select_lanes(mask, yes.right, no.right), select_lanes(mask, yes.up, no.up)};
}

template <typename T>
HWY_INLINE Complex<Simd<T>> in_all_lanes(const Complex<T>& value) {
  return {{splat(value.re)}, {splat(value.im)}};
}

template <typename T>
HWY_INLINE Tangents<Complex<Simd<T>>> in_all_lanes(const Tangents<Complex<T>>& value) {
  return {in_all_lanes(value.right), in_all_lanes(value.up)};
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
