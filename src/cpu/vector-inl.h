// Highway helpers, compiled once for each instruction set.
#if defined(WARPBROT_CPU_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_VECTOR_INL_H
#undef WARPBROT_CPU_VECTOR_INL_H
#else
#define WARPBROT_CPU_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "numbers/portable.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;
template <typename T>
using Mask = hn::Mask<Tag<T>>;
template <typename T>
constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

template <typename T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <typename T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}

template <typename T>
HWY_INLINE void store(Vector<T> value, T* to) {
  hn::StoreU(value, Tag<T>(), to);
}

// a * b + c, rounded once. Highway's MulAdd rounds twice where the CPU has no FMA.
template <typename V>
HWY_INLINE V mul_add(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || (HWY_ARCH_X86 && HWY_TARGET > HWY_AVX2)
  using T = hn::TFromV<V>;
  std::array<std::array<T, lanes<T>>, 3> parts;
  store(a, parts[0].data());
  store(b, parts[1].data());
  store(c, parts[2].data());
  for (int i = 0; i < lanes<T>; ++i) parts[0][i] = fused(parts[0][i], parts[1][i], parts[2][i]);
  return load(parts[0].data());
#else
  return hn::MulAdd(a, b, c);
#endif
}

// c - a * b, rounded once.
template <typename V>
HWY_INLINE V neg_mul_add(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || (HWY_ARCH_X86 && HWY_TARGET > HWY_AVX2)
  return mul_add(hn::Neg(a), b, c);
#else
  return hn::NegMulAdd(a, b, c);
#endif
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
