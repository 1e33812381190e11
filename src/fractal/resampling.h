// Fills a field from keyframes that are already iterated. Whole numbers only, so host and device agree.
#pragma once

#include "fractal/field.h"
#include "numbers/complex.h"

namespace warpbrot {

// A keyframe, and where a picture's pixels lie among its samples.
struct KeyframeTap {
  // Four planes of half_width by half_height samples, by the parities of the column and the row.
  FieldSpan field;
  int half_width;
  int half_height;
  // Pixel (0, 0) and the steps from it, in units of 2^-32 samples.
  Complex<std::int64_t> origin;
  Complex<std::int64_t> column;
  Complex<std::int64_t> row;
  // These turn a distance in the keyframe's samples into one in the picture's pixels.
  float along;
  float across;

  // Takes the nearest sample. False if the pixel lies outside the keyframe.
  [[nodiscard]] WARPBROT_SHARED bool take(int x, int y, const FieldSpan& to, std::size_t at) const {
    const auto u = static_cast<unsigned>((origin.re + x * column.re + y * row.re) >> 32);
    const auto v = static_cast<unsigned>((origin.im + x * column.im + y * row.im) >> 32);
    if (u >= 2U * half_width || v >= 2U * half_height) return false;
    const std::size_t from =
        static_cast<std::size_t>((2 * (v & 1) + (u & 1)) * half_height + (v >> 1)) * half_width + (u >> 1);
    Sample sample = field.read(from);
    const float right = sample[Channel::distance_x];
    const float up = sample[Channel::distance_y];
    sample[Channel::distance_x] = along * right - across * up;
    sample[Channel::distance_y] = along * up + across * right;
    to.write(at, sample);
    return true;
  }
};

// The finer keyframe where it reaches, and elsewhere the wider one, which must cover every pixel.
struct Resampling {
  KeyframeTap finer;
  KeyframeTap wider;

  WARPBROT_SHARED void take(int x, int y, const FieldSpan& to, std::size_t at) const {
    if (!finer.take(x, y, to, at)) static_cast<void>(wider.take(x, y, to, at));
  }
};

}  // namespace warpbrot
