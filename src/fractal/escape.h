// What an orbit's first value outside the radius says about its pixel, beyond the count.
#pragma once

#include "fractal/field.h"
#include "fractal/grid.h"
#include "fractal/orbit.h"

namespace warpbrot {

// In [0, 1]; count + fraction is continuous across the plane when the radius is large.
template <typename T, bool WithDerivative>
WARPBROT_SHARED float smooth_fraction(Orbit<T, WithDerivative> z, const PatchGrid<T>& points) {
  const float overshoot = portable_log2(portable_log2(static_cast<float>(squared_length(z))));
  return clamped(1.0F + points.log2_log2_squared_radius - overshoot, 0.0F, 1.0F);
}

// z ln|z| / z': it points away from the set (x to the right, y up the screen), and its length in
// pixels is within a factor of two of the distance. It is zero where the derivative overflowed.
template <typename T>
WARPBROT_SHARED Complex<float> distance_vector(Orbit<T, true> z, const PatchGrid<T>& points) {
  constexpr float half_ln2 = 0.34657359F;
  const auto length2 = static_cast<float>(squared_length(z));
  const float shrink = 1.0F / sqrtf(length2);
  const float x = static_cast<float>(z.x) * shrink;
  const float y = static_cast<float>(z.y) * shrink;
  const float dx = static_cast<float>(z.dx) * shrink;
  const float dy = static_cast<float>(z.dy) * shrink;
  const float derivative2 = fused(dx, dx, fused(dy, dy, 1e-30F));
  const float scale = half_ln2 * portable_log2(length2) / derivative2;
  const float right = fused(x, dx, y * dy) * scale;
  const float up = fused(y, dx, -(x * dy)) * scale * points.upward;
  const bool finite = derivative2 < 1e30F;
  return {finite ? right : 0.0F, finite ? up : 0.0F};
}

// Writes all that the field has room for about a finished orbit.
template <typename T, bool WithDerivative>
WARPBROT_SHARED void record(const FieldSpan& field, std::size_t at, const PatchGrid<T>& points,
                            Orbit<T, WithDerivative> z, std::uint64_t count) {
  const bool escaped = count != points.limit;
  field.count[at] = count;
  if (field.fraction != nullptr) field.fraction[at] = escaped ? smooth_fraction(z, points) : 0;
  if constexpr (WithDerivative) {
    const Complex<float> distance = escaped ? distance_vector(z, points) : Complex<float>{};
    field.distance_x[at] = distance.re;
    field.distance_y[at] = distance.im;
  }
}

}  // namespace warpbrot
