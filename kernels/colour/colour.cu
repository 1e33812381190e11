// Colouring where the field already is means that 3 bytes a pixel cross the bus, not 20 a sample.
#include "kernels/colour/colour.h"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

__global__ void colour(const ColourLayer job) {
  const std::size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= job.pixels) return;

  LinearRgb light = shade(job.shader, job.field.read(at));
  if (job.layer > 0) {
    const LinearRgb before = job.sum[at];
    light = {before.red + light.red, before.green + light.green, before.blue + light.blue};
  }
  if (job.layer + 1 < job.layers) {
    job.sum[at] = light;
    return;
  }
  const float share = 1.0F / static_cast<float>(job.layers);
  job.rgb[3 * at] = encode_srgb(light.red * share);
  job.rgb[3 * at + 1] = encode_srgb(light.green * share);
  job.rgb[3 * at + 2] = encode_srgb(light.blue * share);
}

cudaError_t launch_colour(const ColourLayer& layer, cudaStream_t stream) {
  colour<<<blocks_for(layer.pixels), block_threads, 0, stream>>>(layer);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
