#pragma once

#include <span>

#include "render/plan.h"

namespace warpbrot {

// On the CPU, which is faster for arrays in its own memory, unless the options name the GPU. `sum` may be
// `a` or `b`. Throws InputError if the sizes differ.
void add_arrays(std::span<const float> a, std::span<const float> b, std::span<float> sum,
                const EngineOptions& options);

}  // namespace warpbrot
