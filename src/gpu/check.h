// Checked CUDA calls.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

namespace warpbrot::gpu {

// One line for a user: what happened while `doing` something, and what to do about it.
std::string explain(cudaError_t error, std::string_view doing);

// Throws GpuError unless `result` is success. `doing` completes "while ...".
void check(cudaError_t result, std::string_view doing);

}  // namespace warpbrot::gpu
