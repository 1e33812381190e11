// Colours runs of samples on the CPU, averaging layers in linear light.
#pragma once

#include <array>

#include "cpu/chunk.h"

namespace warpbrot::cpu {

// The light gathered for up to a chunk of pixels.
struct LightSum {
  std::array<float, chunk_samples> red;
  std::array<float, chunk_samples> green;
  std::array<float, chunk_samples> blue;
};

// Shades up to a chunk of samples. The first layer starts the sum and later ones add to it.
void add_light(const Shader& shader, const FieldSpan& field, int width, int height, bool first_layer,
               int depth, LightSum& sum);

// Writes the mean of `layers` layers, whose sum holds the patch's rows.
void encode_light(const LightSum& sum, int layers, const Patch& patch, bool dither, const RgbSpan& target);

}  // namespace warpbrot::cpu
