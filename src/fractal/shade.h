// From one sample of a field to light. Host and device give the same bits.
#pragma once

#include <numbers>

#include "fractal/channels.h"

namespace warpbrot {

struct LinearRgb {
  float red;
  float green;
  float blue;
};

// Entries in one cycle of a palette; fine enough that neighbours differ by less than one 8-bit level.
constexpr int palette_entries = 4096;

// The numbers of a style. The table in model/settings.cpp says what each means.
struct Shading {
  double density = 1;
  double offset = 0;
  double edges = 1;
  double light = 0.6;
  double light_angle = 135;

  // Those that shade() needs.
  [[nodiscard]] Channels channels() const {
    const Channels smooth = Channel::fraction;
    return edges > 0 || light > 0 ? smooth | Channel::distance_x | Channel::distance_y : smooth;
  }

  bool operator==(const Shading&) const = default;
};

// The same, made ready for a picture.
struct Shader {
  Shading shading;
  // Three planes (red, green, blue) of `palette_entries` values, in the memory of whoever shades.
  const float* palette;
  std::uint64_t limit;

  float edge_width = static_cast<float>(shading.edges * 0.2);  // in pixels
  float light_strength = static_cast<float>(shading.light);
  // The unit vector towards the lamp, y up.
  float light_x = static_cast<float>(std::cos(shading.light_angle * std::numbers::pi / 180));
  float light_y = static_cast<float>(std::sin(shading.light_angle * std::numbers::pi / 180));
};

// The root keeps the bands apart where counts are in the millions, and the logarithm where they are
// in single figures. Nothing depends on the view, so a point has one colour at every zoom.
WARPBROT_SHARED int palette_index(const Shader& shader, std::uint64_t count, float fraction) {
  // Counts are below 2^52, where this conversion is exact; unlike a cast, AVX2 can vectorise it.
  const double smooth = (same_bits<double>(count | 0x4330000000000000U) - 0x1p52) + fraction;
  const double cycles = fused(sqrt(smooth), 0.13, 0.1 * portable_log2(static_cast<float>(smooth)));
  const double position = fused(cycles, shader.shading.density, shader.shading.offset);
  return static_cast<int>((position - floor(position)) * palette_entries) & (palette_entries - 1);
}

WARPBROT_SHARED LinearRgb shade(const Shader& shader, const Sample& sample) {
  const int index = palette_index(shader, sample.count, sample[Channel::fraction]);
  const float distance_x = sample[Channel::distance_x];
  const float distance_y = sample[Channel::distance_y];
  const float distance = sqrtf(fused(distance_x, distance_x, fused(distance_y, distance_y, 1e-30F)));

  // Within a pixel of the set, counts change faster than samples can follow. Fading to black there
  // draws the filaments and hides what would be noise. A slow fade leaves dense regions their shape.
  const float uncovered = distance / (distance + shader.edge_width);

  // The set stands as a ridge whose sides flatten with distance; `facing` is 1 on a side that looks
  // straight at the lamp and -1 on the opposite side.
  const float steepness = 1.0F / fused(distance, 0.012F, 1.0F);
  const float towards_lamp =
      fused(distance_x, shader.light_x, distance_y * shader.light_y) / (distance + 0.1F);
  const float facing = shader.light_strength * steepness * towards_lamp;
  const float lit = clamped(facing, 0.0F, 1.0F);
  const float diffuse = fused(facing, 0.85F, 1.0F);
  const float gloss = 0.3F * (lit * lit) * (lit * lit);

  const float visible = sample.count < shader.limit ? uncovered : 0.0F;
  return {fused(shader.palette[index], diffuse, gloss) * visible,
          fused(shader.palette[index + palette_entries], diffuse, gloss) * visible,
          fused(shader.palette[index + 2 * palette_entries], diffuse, gloss) * visible};
}

// The sRGB transfer curve, to within 0.02 of a level: pow() would differ between host and device.
WARPBROT_SHARED std::uint8_t encode_srgb(float linear) {
  const float value = clamped(linear, 0.0F, 1.0F);
  const float root = sqrtf(sqrtf(value));
  const float curve = fused(
      fused(fused(fused(19.50559F, root, -82.47508F), root, 283.58285F), root, 50.98817F), root, -16.59573F);
  const float level = value < 0.0031308F ? value * (12.92F * 255) : curve;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround would not vectorise
  return static_cast<std::uint8_t>(static_cast<int>(level + 0.5F));
}

}  // namespace warpbrot
