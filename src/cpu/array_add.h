// C = A + B on a CPU. `sum` may be `a` or `b`.
#pragma once

#include "base/thread_pool.h"

namespace warpbrot::cpu {

void add_scalar(const float* a, const float* b, float* sum, std::size_t count);
void add_simd(const float* a, const float* b, float* sum, std::size_t count);
void add_threaded(const float* a, const float* b, float* sum, std::size_t count, ThreadPool& pool);

}  // namespace warpbrot::cpu
