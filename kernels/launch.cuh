#pragma once

#include <cuda_runtime.h>

#include "core/tiling.h"

namespace warpbrot::kernels {

struct Geometry {
  dim3 blocks;
  dim3 threads;
};

// One thread for each of `count` elements.
inline Geometry thread_each(std::size_t count, unsigned block_threads = 256) {
  return {dim3(static_cast<unsigned>(divide_up<std::size_t>(count, block_threads))), dim3(block_threads)};
}

// kernel<<<blocks, threads, 0, stream>>>(arguments...), but returning this launch's own error.
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Geometry geometry, cudaStream_t stream,
                   const Arguments&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = geometry.blocks;
  config.blockDim = geometry.threads;
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline std::size_t global_thread() {
  return static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned thread_in_block() {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

}  // namespace warpbrot::kernels
