// Adaptive antialiasing by compaction: the samples of the pixels that want more are laid out as a small dense
// picture, which the usual kernels iterate.
//
// Wins: no lane idles beside a pixel that is finished, and a warp's samples are close together.
// Loses: each round ends with its slowest sample, which shows in a small picture.
#include "kernels/colour/pixel.cuh"
#include "kernels/common/blocks.h"

namespace warpbrot::kernels {

__global__ void scatter(const AdaptivePass pass, const Patch from_origin, Spot* spots, unsigned size) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= size) return;
  const unsigned pixel = min(at / pass.round.samples, pass.pixels - 1);
  spots[at] = spot_in(from_origin, pass.remaining != nullptr ? pass.remaining[pixel] : pixel,
                      pass.round.offsets[at % pass.round.samples]);
}

__global__ void gather(const AdaptivePass pass, const Shader shader, const FieldSpan field,
                       const PackedRgb rgb) {
  const unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= pass.pixels) return;
  const unsigned place = pass.remaining != nullptr ? pass.remaining[pixel] : pixel;
  PixelSum sum = pass.remaining != nullptr ? pass.sums[place] : PixelSum{};
  Sample sample;
  for (int i = 0; i < pass.round.samples; ++i) {
    sample = field.read(pixel * pass.round.samples + i);
    sum.add(shade(shader, sample, rgb.depth), sample, shader.limit);
  }
  if (!sum.wants_more(shader, pass.round, sample))
    return store_pixel(rgb, place, sum.mean(pass.round.samples_then));
  pass.sums[place] = sum;
  pass.going_on[atomicAdd(pass.going_on_count, 1)] = place;
}

cudaError_t launch_scatter(const AdaptivePass& pass, const Patch& from_origin, Spot* spots, unsigned size,
                           cudaStream_t stream) {
  scatter<<<blocks_for(size), block_threads, 0, stream>>>(pass, from_origin, spots, size);
  return cudaGetLastError();
}

cudaError_t launch_gather(const AdaptivePass& pass, const Shader& shader, const FieldSpan& field,
                          const PackedRgb& rgb, cudaStream_t stream) {
  gather<<<blocks_for(pass.pixels), block_threads, 0, stream>>>(pass, shader, field, rgb);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
