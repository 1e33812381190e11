// From one sample of a field to light, in stages that have no branch but on the style, so that a CPU can run
// each over many samples at once. Host and device give the same bits.
#pragma once

#include "fractal/shading.h"

namespace warpbrot {

// In pixels.
WARPBROT_SHARED float distance_of(const Sample& sample) {
  const float x = sample[Channel::distance_x];
  const float y = sample[Channel::distance_y];
  return sqrtf(fused(x, x, fused(y, y, 1e-30F)));
}

// The number that a method colours by.
WARPBROT_SHARED double coloured_value(ColouringMethod method, const Sample& sample, int height) {
  switch (method) {
    case ColouringMethod::distance:
      return height / nominal_height / distance_of(sample);
    case ColouringMethod::stripes:
      return 128.0 * sample[Channel::texture];
    case ColouringMethod::trap:
      return -8.0 * sample[Channel::texture];
    case ColouringMethod::smooth:
    case ColouringMethod::histogram:
      break;
  }
  // Counts are below 2^52, where this conversion is exact; unlike a cast, AVX2 can vectorise it.
  return (same_bits<double>(sample.count | 0x4330000000000000U) - 0x1p52) + sample[Channel::fraction];
}

// Cycles of the palette, at density 1.
WARPBROT_SHARED double transferred(Transfer transfer, double value) {
  switch (transfer) {
    case Transfer::linear:
      return value / 64;
    case Transfer::sqrt:
      return sqrt(value) / 8;
    case Transfer::cbrt:
      return portable_cbrt(value) / 4;
    case Transfer::fourth_root:
      return sqrt(sqrt(value)) / 2;
    case Transfer::log:
      return portable_log2(value) / 4;
    case Transfer::usual:
      break;
  }
  // The root keeps the bands apart where counts are in the millions, and the logarithm where they are in
  // single figures.
  return fused(sqrt(value), 0.13, 0.1 * portable_log2(static_cast<float>(value)));
}

// A curve's value is that of its first piece, plus a share for each hinge.
WARPBROT_SHARED double along_first_piece(const BentLine& curve, double x) {
  return fused(x - curve.origin, curve.slope, curve.at_origin);
}

WARPBROT_SHARED double bent(const BentLine::Hinge& hinge, double x, double so_far) {
  return fused(x > hinge.at ? x - hinge.at : 0.0, hinge.bend, so_far);
}

// In cycles of the palette. The golden ratio keeps neighbouring periods far apart in it.
WARPBROT_SHARED double palette_position(const Shader& shader, const Sample& sample, double cycles) {
  const double by_period = shader.shading.interior == Interior::period ? 0.6180339887498949 : 0;
  const double by_multiplier = shader.shading.interior == Interior::multiplier ? 1 : 0;
  const double inside =
      fused(by_period, double{sample[Channel::period]},
            fused(by_multiplier, double{sample[Channel::multiplier]}, shader.shading.offset));
  const double outside = fused(cycles, shader.shading.density, shader.shading.offset);
  return sample.count < shader.limit ? outside : inside;
}

// The steps between the palette's entries show in 16 bits, and as bands in 8 if it has many keys.
WARPBROT_SHARED bool blends_entries(const Shader& shader, int depth) {
  return depth != 8 || shader.shading.dither;
}

template <bool Blends>
WARPBROT_SHARED LinearRgb palette_light(const float* palette, double position) {
  const double entry = (position - floor(position)) * palette_entries;
  const int index = static_cast<int>(entry) & (palette_entries - 1);
  const int next = (index + 1) & (palette_entries - 1);
  const auto share = static_cast<float>(entry - floor(entry));
  std::array<float, 3> parts{};
  WARPBROT_UNROLLED
  for (int i = 0; i < 3; ++i) {
    parts[i] = palette[index + i * palette_entries];
    if constexpr (Blends) parts[i] = fused(palette[next + i * palette_entries] - parts[i], share, parts[i]);
  }
  return {parts[0], parts[1], parts[2]};
}

// Kalles Fraktaler's lighting: the count is a height, and a slope mixes the colour with white or black by the
// arctangent of its steepness. Roots stand in for the sRGB curve, in which it mixes.
WARPBROT_SHARED LinearRgb sloped(const Shader& shader, const Sample& sample, LinearRgb colour) {
  const float distance = distance_of(sample) + 1e-6F;
  const float slope =
      fused(sample[Channel::distance_x], shader.light_x, sample[Channel::distance_y] * shader.light_y) /
      distance * shader.slope_scale / distance;
  const float steepness = clamped(fabsf(slope), 0.0F, 1e6F);
  const float rising = steepness * (steepness + 0.596227F);
  const float share = shader.slope_strength * rising / (rising + fused(steepness, 0.596227F, 1.0F));
  const float white = slope > 0 ? share : 0.0F;
  std::array<float, 3> parts{colour.red, colour.green, colour.blue};
  WARPBROT_UNROLLED
  for (int i = 0; i < 3; ++i) {
    const float root = fused(sqrtf(parts[i]), 1 - share, white);
    parts[i] = root * root;
  }
  return {parts[0], parts[1], parts[2]};
}

// The palette's `colour` with the outline and the lamp; or the interior.
WARPBROT_SHARED LinearRgb lit(const Shader& shader, const Sample& sample, LinearRgb colour) {
  const float distance = distance_of(sample);

  // Within a pixel of the set, counts change faster than samples can follow. Fading out there draws the
  // filaments and hides what would be noise. A slow fade leaves dense regions their shape.
  const float uncovered = distance / (distance + shader.edge_width);
  const float visible = fused(uncovered, shader.edge_opacity, 1 - shader.edge_opacity);

  // The set stands as a ridge whose sides flatten with distance; `facing` is 1 on a side that looks
  // straight at the lamp and -1 on the opposite side.
  const float steepness = 1.0F / fused(distance, 0.012F, 1.0F);
  const float towards_lamp =
      fused(sample[Channel::distance_x], shader.light_x, sample[Channel::distance_y] * shader.light_y) /
      (distance + 0.1F);
  const float facing = shader.light_strength * steepness * towards_lamp;
  const float shine = clamped(facing, 0.0F, 1.0F);
  const float diffuse = fused(facing, 0.85F, 1.0F);
  const float gloss = 0.3F * (shine * shine) * (shine * shine);

  const bool is_outside = sample.count < shader.limit;
  const bool has_cycle = static_cast<bool>(static_cast<int>(shader.shading.interior != Interior::plain) &
                                           static_cast<int>(sample[Channel::period] > 0));
  std::array<float, 3> parts{colour.red, colour.green, colour.blue};
  const std::array<float, 3> edge{shader.edge_light.red, shader.edge_light.green, shader.edge_light.blue};
  const std::array<float, 3> plain{shader.interior_light.red, shader.interior_light.green,
                                   shader.interior_light.blue};
  WARPBROT_UNROLLED
  for (int i = 0; i < 3; ++i) {
    const float part = parts[i];
    const float hard = fused(part, diffuse, gloss);
    // A soft highlight adds less the brighter the colour is, and so stops short of white.
    const float light = fused(-shader.softness * part, clamped(hard - part, 0.0F, 2.0F), hard);
    const float outside = fused(light, visible, edge[i] * (1 - visible));
    const float inside = has_cycle ? part : plain[i];
    parts[i] = is_outside ? outside : inside;
  }
  return {parts[0], parts[1], parts[2]};
}

// The stages before the density.
WARPBROT_SHARED double cycles_of(const Shader& shader, const Sample& sample) {
  const double x = transferred(shader.transfer, coloured_value(shader.shading.method, sample, shader.height));
  double cycles = along_first_piece(shader.curve, x);
  for (int i = 0; i < shader.curve.hinge_count; ++i) cycles = bent(shader.curve.hinges[i], x, cycles);
  return cycles;
}

// All the stages.
WARPBROT_SHARED LinearRgb shade(const Shader& shader, const Sample& sample, int depth = 8) {
  const double position = palette_position(shader, sample, cycles_of(shader, sample));
  const LinearRgb colour = blends_entries(shader, depth) ? palette_light<true>(shader.palette, position)
                                                         : palette_light<false>(shader.palette, position);
  return lit(shader, sample, shader.shading.slopes > 0 ? sloped(shader, sample, colour) : colour);
}

}  // namespace warpbrot
