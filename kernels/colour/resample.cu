// A video's frame from its keyframes. They stay on the GPU, so only finished frames cross the bus.
#include "kernels/colour/colour.h"
#include "kernels/common/launch.cuh"
#include "kernels/common/threads.cuh"

namespace warpbrot::kernels {

__global__ void resample(const Resampling source, const Patch patch, const FieldSpan field) {
  const auto at = static_cast<int>(global_thread());
  if (at < patch.width * patch.height)
    source.take(patch.x + at % patch.width * patch.stride, patch.y + at / patch.width * patch.stride, field,
                at);
}

cudaError_t launch_resample(const Resampling& source, const Patch& patch, const FieldSpan& field,
                            cudaStream_t stream) {
  return launch(resample, thread_each(patch.size()), stream, source, patch, field);
}

}  // namespace warpbrot::kernels
