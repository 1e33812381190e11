// Colours runs of samples on the CPU, averaging layers in linear light.
#pragma once

#include <array>

#include "colour/colours.h"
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
               LightSum& sum);

// Writes the mean of `layers` layers, whose sum holds rows of `width` pixels.
void encode_light(const LightSum& sum, int layers, int width, int height, const RgbSpan& target);

}  // namespace warpbrot::cpu
