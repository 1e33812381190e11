// From linear light to the levels of a picture. Host and device give the same bits.
#pragma once

#include "numbers/portable.h"

namespace warpbrot {

// The sRGB transfer curve, from 0 to 255 and to within 0.02: pow() would differ between host and device.
WARPBROT_SHARED float unrounded_srgb(float linear) {
  const float value = clamped(linear, 0.0F, 1.0F);
  const float root = sqrtf(sqrtf(value));
  const float curve = fused(
      fused(fused(fused(19.50559F, root, -82.47508F), root, 283.58285F), root, 50.98817F), root, -16.59573F);
  return value < 0.0031308F ? value * (12.92F * 255) : curve;
}

WARPBROT_SHARED std::uint8_t encode_srgb(float linear, float rounding = 0.5F) {
  return static_cast<std::uint8_t>(static_cast<int>(unrounded_srgb(linear) + rounding));
}

WARPBROT_SHARED std::uint16_t encode_srgb16(float linear) {
  return static_cast<std::uint16_t>(
      static_cast<int>(clamped(fused(unrounded_srgb(linear), 257.0F, 0.5F), 0.0F, 65535.0F)));
}

// For encode_srgb(). Dithered, it depends on the pixel alone, so tiles have no seams; its pattern is Martin
// Roberts's R2 sequence, in which neighbours differ most. Black and white stay pure.
WARPBROT_SHARED float rounding_at(int x, int y, bool dither) {
  const std::uint32_t phase =
      static_cast<std::uint32_t>(x) * 3242174889U + static_cast<std::uint32_t>(y) * 2447445414U;
  return fused(static_cast<float>(static_cast<int>(phase >> 16) - 0x8000), dither ? 0.98F / 0x10000 : 0.0F,
               0.5F);
}

}  // namespace warpbrot
