// Colouring where the field already is means that 3 bytes a pixel cross the bus, not 20 a sample.
#include "fractal/shade.h"
#include "kernels/colour/pixel.cuh"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

__global__ void colour(const ColourLayer job) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= static_cast<unsigned>(job.rgb.patch.width * job.rgb.patch.height)) return;

  LinearRgb light = shade(job.shader, job.field.read(at), job.rgb.depth);
  if (job.layer > 0) {
    const LinearRgb before = job.sum[at];
    light = {before.red + light.red, before.green + light.green, before.blue + light.blue};
  }
  if (job.layer + 1 < job.layers) {
    job.sum[at] = light;
    return;
  }
  const float share = 1.0F / static_cast<float>(job.layers);
  store_pixel(job.rgb, at, {light.red * share, light.green * share, light.blue * share});
}

cudaError_t launch_colour(const ColourLayer& layer, cudaStream_t stream) {
  colour<<<blocks_for(layer.rgb.patch.size()), block_threads, 0, stream>>>(layer);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
