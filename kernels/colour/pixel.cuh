#pragma once

#include "fractal/srgb.h"
#include "kernels/colour/colour.h"

namespace warpbrot::kernels {

// `place` counts the patch's pixels by rows.
__device__ inline void store_pixel(const PackedRgb& to, unsigned place, LinearRgb light) {
  const std::size_t at = std::size_t{3} * place;
  if (to.depth != 8) {
    auto* const levels = reinterpret_cast<std::uint16_t*>(to.pixels);
    levels[at] = encode_srgb16(light.red);
    levels[at + 1] = encode_srgb16(light.green);
    levels[at + 2] = encode_srgb16(light.blue);
    return;
  }
  const Patch& patch = to.patch;
  const float rounding =
      rounding_at(patch.x + static_cast<int>(place % patch.width) * patch.stride,
                  patch.y + static_cast<int>(place / patch.width) * patch.stride, to.dither);
  to.pixels[at] = encode_srgb(light.red, rounding);
  to.pixels[at + 1] = encode_srgb(light.green, rounding);
  to.pixels[at + 2] = encode_srgb(light.blue, rounding);
}

}  // namespace warpbrot::kernels
