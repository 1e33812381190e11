// A video's frame from its keyframes. They stay on the GPU, so only finished frames cross the bus.
#include "kernels/colour/colour.h"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

__global__ void resample(const Resampling source, const Patch patch, const FieldSpan field) {
  const auto at = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (at < patch.width * patch.height)
    source.take(patch.x + at % patch.width * patch.stride, patch.y + at / patch.width * patch.stride, field,
                at);
}

cudaError_t launch_resample(const Resampling& source, const Patch& patch, const FieldSpan& field,
                            cudaStream_t stream) {
  resample<<<blocks_for(patch.size()), block_threads, 0, stream>>>(source, patch, field);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
