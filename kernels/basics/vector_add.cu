// C = A + B: one addition for twelve bytes, so memory alone sets the speed. Each thread moves 16 bytes at a
// time, which keeps enough loads in flight to fill the bus.
//
// Wins: when the arrays are on the GPU already. Loses: when they must cross PCIe, which is slower than the
// CPU's own memory.
#include "kernels/basics/basics.h"

namespace warpbrot::kernels {

__global__ void add(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ sum,
                    std::size_t count) {
  const std::size_t first = 4 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(sum + first) = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
  } else {
    for (std::size_t i = first; i < count; ++i) sum[i] = a[i] + b[i];
  }
}

cudaError_t launch_add(const float* a, const float* b, float* sum, std::size_t count, cudaStream_t stream) {
  const unsigned threads = 256;
  const unsigned blocks = (count + 4 * threads - 1) / (4 * threads);
  add<<<blocks, threads, 0, stream>>>(a, b, sum, count);
  return cudaGetLastError();
}

// A common mistake. The kernel is right, but its launch has threads for the first hundred elements only.
// Nothing reports an error, and it is very fast.
__global__ void add_one_each(const float* a, const float* b, float* sum, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

cudaError_t launch_add_in_one_block(const float* a, const float* b, float* sum, std::size_t count,
                                    cudaStream_t stream) {
  add_one_each<<<1, one_block_threads, 0, stream>>>(a, b, sum, count);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
