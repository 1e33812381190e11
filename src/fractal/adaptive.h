// Adaptive antialiasing: a pixel takes samples in rounds, for as long as more would change it. It decides by
// its own samples alone, so tiles have no seams.
#pragma once

#include "fractal/grid.h"
#include "fractal/shade.h"

namespace warpbrot {

constexpr int most_samples_in_a_round = 10;

struct SamplingRound {
  int samples;       // that each remaining pixel takes
  int samples_then;  // with those of the rounds before
  // The variance of a pixel's samples, in 8-bit levels squared, above which it goes on.
  float tolerance;
  std::array<Complex<float>, most_samples_in_a_round> offsets;  // to the right, and down
};

// What a pixel has gathered.
struct PixelSum {
  std::array<float, 3> light;
  std::array<float, 3> squares;
  float closeness;  // to the set

  WARPBROT_SHARED void add(LinearRgb colour, const Sample& sample, std::uint64_t limit) {
    const std::array<float, 3> parts{colour.red, colour.green, colour.blue};
    WARPBROT_UNROLLED
    for (int i = 0; i < 3; ++i) {
      light[i] += parts[i];
      squares[i] = fused(parts[i], parts[i], squares[i]);
    }
    const float x = sample[Channel::distance_x];
    const float y = sample[Channel::distance_y];
    closeness += sample.count < limit ? 0.025F / fused(x, x, fused(y, y, 0.025F)) : 0.0F;
  }

  [[nodiscard]] WARPBROT_SHARED LinearRgb mean(int samples) const {
    const float share = 1.0F / static_cast<float>(samples);
    return {light[0] * share, light[1] * share, light[2] * share};
  }

  // `last` is the round's last sample.
  [[nodiscard]] WARPBROT_SHARED bool wants_more(const Shader& shader, const SamplingRound& round,
                                                const Sample& last) const {
    if (round.samples_then == 1) return !is_smooth(shader, last);
    const auto samples = static_cast<float>(round.samples_then);
    float variance = 0;
    WARPBROT_UNROLLED
    for (int i = 0; i < 3; ++i) {
      // The sRGB curve is about a square root, so its slope squared is 255^2 / 4 over the mean.
      const float part = light[i] / samples;
      variance += (squares[i] - light[i] * part) / (part + 0.01F) * (255.0F * 255 / 4 / 3);
    }
    variance = fused(sudden_change(shader, last), 0.5F, variance);
    // A few samples may agree by chance, so those near the set count as four more that do not.
    return fused(closeness / samples, 125.0F * 125, variance) / (samples + 4) > round.tolerance;
  }

 private:
  // How far the palette moves in a pixel.
  WARPBROT_SHARED static double cycles_across(const Shader& shader, const Sample& sample) {
    Sample beside = sample;
    beside[Channel::fraction] += 1.44F / distance_of(sample);  // the slope of the smooth count
    return fabs(cycles_of(shader, beside) - cycles_of(shader, sample)) * shader.shading.density;
  }

  // Whether the sample at a pixel's centre can stand for it: the set is far, and the palette moves slowly.
  WARPBROT_SHARED static bool is_smooth(const Shader& shader, const Sample& centre) {
    if (distance_of(centre) < 1 || shader.is_textured) return false;
    return cycles_across(shader, centre) < shader.calm_cycles;
  }

  // The square, in levels, of what a palette with close keys or a hard edge does within a pixel of this
  // sample. The first samples may all lie on one side of that.
  WARPBROT_SHARED static float sudden_change(const Shader& shader, const Sample& sample) {
    if (shader.calm_cycles > 0.04 || distance_of(sample) < 1) return 0;
    const double middle = palette_position(shader, sample, cycles_of(shader, sample));
    const double reach = cycles_across(shader, sample);
    const LinearRgb before = palette_light<false>(shader.palette, middle - reach);
    const LinearRgb after = palette_light<false>(shader.palette, middle + reach);
    const float red = sqrtf(before.red) - sqrtf(after.red);
    const float green = sqrtf(before.green) - sqrtf(after.green);
    const float blue = sqrtf(before.blue) - sqrtf(after.blue);
    return fused(red, red, fused(green, green, blue * blue)) * (255.0F * 255 / 3);
  }
};

// The round's samples lie pixel by pixel. `place` counts the patch's pixels by rows.
WARPBROT_SHARED Spot spot_in(const Patch& from_origin, unsigned place, Complex<float> offset) {
  const auto column = static_cast<int>(place % from_origin.width);
  const auto row = static_cast<int>(place / from_origin.width);
  return {static_cast<float>(from_origin.x + column * from_origin.stride),
          static_cast<float>(from_origin.y + row * from_origin.stride), offset.re, offset.im};
}

}  // namespace warpbrot
