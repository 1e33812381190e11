// What follows iterating on the GPU: colouring a field, and taking one from keyframes.
#pragma once

#include <cuda_runtime_api.h>

#include "fractal/field.h"
#include "fractal/grid.h"
#include "fractal/resampling.h"
#include "fractal/shading.h"

namespace warpbrot::kernels {

// All pointers are to device memory, with rows packed.
struct ColourLayer {
  Shader shader;
  FieldSpan field;
  Patch patch;
  int depth;  // as in RgbSpan
  int layer;
  int layers;
  LinearRgb* sum;     // carries the light from one layer to the next; unused if there is only one
  std::uint8_t* rgb;  // written by the last layer
};

cudaError_t launch_colour(const ColourLayer& layer, cudaStream_t stream);

cudaError_t launch_resample(const Resampling& source, const Patch& patch, const FieldSpan& field,
                            cudaStream_t stream);

}  // namespace warpbrot::kernels
