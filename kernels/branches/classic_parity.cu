// `sum++` or `sum += 2`: see workloads/classic_parity.h. Both forms are bound by memory.
#include "kernels/branches/branches.h"
#include "kernels/common/launch.cuh"
#include "workloads/classic_parity.h"

namespace warpbrot::kernels {

template <bool WithIf>
__global__ void classic_parity(const float* in, float* out, unsigned count) {
  const auto i = static_cast<unsigned>(global_thread());
  if (i < count) out[i] = WithIf ? parity_with_if(i, in[i]) : parity_with_arithmetic(i, in[i]);
}

cudaError_t launch_classic_parity(bool with_if, const float* in, float* out, unsigned count,
                                  cudaStream_t stream) {
  return launch(with_if ? classic_parity<true> : classic_parity<false>, thread_each(count), stream, in, out,
                count);
}

}  // namespace warpbrot::kernels
