// A few thousand samples, spread evenly over a view: enough to tell where its detail is.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "base/tiling.h"
#include "fractal/field.h"
#include "model/geometry.h"

namespace warpbrot::explorer {

struct Scan {
  explicit Scan(const View& of)
      : view(of),
        stride(static_cast<int>(std::bit_ceil(1U + std::max(of.width, of.height) / 96))),
        field(divide_up(of.width, stride), divide_up(of.height, stride), Channels::tracked()) {}

  [[nodiscard]] Patch patch() const { return {0, 0, field.width, field.height, stride}; }

  // From `sample_at(x, y)` of the picture. False if that is empty for some pixel.
  template <typename SampleAt>
  bool fill(SampleAt sample_at) {
    const FieldSpan span = field.span();
    for (int row = 0; row < field.height; ++row) {
      for (int column = 0; column < field.width; ++column) {
        const std::optional<Sample> sample = sample_at(column * stride, row * stride);
        if (!sample) return false;
        span.write(row * span.pitch + column, *sample);
      }
    }
    return true;
  }

  View view;
  int stride;  // a power of two, so that the coarse passes have its samples early
  Field field;
};

}  // namespace warpbrot::explorer
