// `sum++` or `sum += 2`: see workloads/classic_parity.h. Both forms are bound by memory.
#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "workloads/classic_parity.h"

namespace warpbrot::kernels {

template <bool WithIf>
__global__ void classic_parity(const float* in, float* out, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = WithIf ? parity_with_if(i, in[i]) : parity_with_arithmetic(i, in[i]);
}

cudaError_t launch_classic_parity(bool with_if, const float* in, float* out, unsigned count,
                                  cudaStream_t stream) {
  const auto kernel = with_if ? classic_parity<true> : classic_parity<false>;
  kernel<<<blocks_for(count), block_threads, 0, stream>>>(in, out, count);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
