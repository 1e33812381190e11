#pragma once

#include <cuda_runtime.h>

#include "base/tiling.h"
#include "kernels/common/threads.cuh"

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

}  // namespace warpbrot::kernels
