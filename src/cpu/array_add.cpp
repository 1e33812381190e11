#include "cpu/array_add.h"

#include <algorithm>

#include "base/tiling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/array_add.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

void add_vectors(const float* a, const float* b, float* sum, std::size_t count) {
  std::size_t i = 0;
  for (; i + lanes<float> <= count; i += lanes<float>) store(hn::Add(load(a + i), load(b + i)), sum + i);
  add_scalar(a + i, b + i, sum + i, count - i);
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(add_vectors);

void add_scalar(const float* a, const float* b, float* sum, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    sum[i] = a[i] + b[i];
    asm volatile("");  // or the compiler would vectorise it
  }
}

void add_simd(const float* a, const float* b, float* sum, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(add_vectors)(a, b, sum, count);
}

void add_threaded(const float* a, const float* b, float* sum, std::size_t count, ThreadPool& pool) {
  constexpr std::size_t piece = 1 << 16;
  pool.for_each(divide_up(count, piece), [=](std::size_t index, int /*worker*/) {
    const std::size_t first = index * piece;
    add_simd(a + first, b + first, sum + first, std::min(piece, count - first));
  });
}

}  // namespace warpbrot::cpu
#endif
