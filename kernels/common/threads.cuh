// Where a thread stands in its grid, block and warp. Needs no standard header, so NVRTC can read it too.
#pragma once

#include "base/warp.h"

namespace warpbrot::kernels {

constexpr unsigned whole_warp = 0xffffffffU;

__device__ inline size_t global_thread() {
  return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned thread_in_block() {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

// How many of `lanes` come before this thread's.
__device__ inline unsigned rank_among(unsigned lanes) {
  return __popc(lanes & ((1U << (thread_in_block() % warp_size)) - 1));
}

}  // namespace warpbrot::kernels
