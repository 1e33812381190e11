// What follows iterating on the GPU: colouring a field, and taking one from keyframes.
#pragma once

#include <cuda_runtime_api.h>

#include "fractal/adaptive.h"
#include "fractal/field.h"
#include "fractal/grid.h"
#include "fractal/resampling.h"
#include "fractal/shading.h"

namespace warpbrot::kernels {

// Here all pointers are to device memory, with rows packed.
struct PackedRgb {
  std::uint8_t* pixels;
  Patch patch;
  int depth;  // as in RgbSpan
  bool dither;
};

struct ColourLayer {
  Shader shader;
  FieldSpan field;
  int layer;
  int layers;
  LinearRgb* sum;  // carries the light from one layer to the next; unused if there is only one
  PackedRgb rgb;   // written by the last layer
};

cudaError_t launch_colour(const ColourLayer& layer, cudaStream_t stream);

// A round of adaptive antialiasing.
struct AdaptivePass {
  SamplingRound round;
  const unsigned* remaining;  // the places of the pixels that take it; null for all
  unsigned pixels;
  PixelSum* sums;
  unsigned* going_on;
  unsigned* going_on_count;  // zero before the round
};

// Before iterating. `spots` has `size` entries, and those beyond the round's repeat its last pixel.
cudaError_t launch_scatter(const AdaptivePass& pass, const Patch& from_origin, Spot* spots, unsigned size,
                           cudaStream_t stream);
// After it. Writes the pixels that want no more samples.
cudaError_t launch_gather(const AdaptivePass& pass, const Shader& shader, const FieldSpan& field,
                          const PackedRgb& rgb, cudaStream_t stream);

cudaError_t launch_resample(const Resampling& source, const Patch& patch, const FieldSpan& field,
                            cudaStream_t stream);

}  // namespace warpbrot::kernels
