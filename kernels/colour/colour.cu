// Colouring where the field already is means that 3 bytes a pixel cross the bus, not 20 a sample.
#include "fractal/shade.h"
#include "fractal/srgb.h"
#include "kernels/colour/colour.h"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

__global__ void colour(const ColourLayer job) {
  const std::size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  const Patch& patch = job.patch;
  if (at >= static_cast<unsigned>(patch.width * patch.height)) return;

  LinearRgb light = shade(job.shader, job.field.read(at), job.depth != 8);
  if (job.layer > 0) {
    const LinearRgb before = job.sum[at];
    light = {before.red + light.red, before.green + light.green, before.blue + light.blue};
  }
  if (job.layer + 1 < job.layers) {
    job.sum[at] = light;
    return;
  }
  const float share = 1.0F / static_cast<float>(job.layers);
  if (job.depth != 8) {
    auto* const levels = reinterpret_cast<std::uint16_t*>(job.rgb);
    levels[3 * at] = encode_srgb16(light.red * share);
    levels[3 * at + 1] = encode_srgb16(light.green * share);
    levels[3 * at + 2] = encode_srgb16(light.blue * share);
    return;
  }
  const auto place = static_cast<int>(at);
  const float rounding = rounding_at(patch.x + place % patch.width * patch.stride,
                                     patch.y + place / patch.width * patch.stride, job.shader.shading.dither);
  job.rgb[3 * at] = encode_srgb(light.red * share, rounding);
  job.rgb[3 * at + 1] = encode_srgb(light.green * share, rounding);
  job.rgb[3 * at + 2] = encode_srgb(light.blue * share, rounding);
}

cudaError_t launch_colour(const ColourLayer& layer, cudaStream_t stream) {
  colour<<<blocks_for(layer.patch.size()), block_threads, 0, stream>>>(layer);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
