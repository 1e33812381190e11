// Carries a picture from one view into another, by its nearest pixels.
#pragma once

#include <cstdint>

#include "model/geometry.h"

namespace warpbrot::explorer {

// What shows where nothing is known yet, in each channel.
constexpr std::uint8_t blank_level = 24;

// Calls `inside(x, y, index)` for each pixel of `target` that lies in `source`, and `outside(x, y)` for the
// rest.
template <typename Inside, typename Outside>
void resample(const View& source, const View& target, Inside inside, Outside outside) {
  const PixelMap map = map_pixels(target, source);
  // Beyond these, the fixed-point numbers below would overflow, and nothing recognisable would be left.
  const bool related = map.scale() < 1e3 && std::hypot(map.origin.x, map.origin.y) < 1e9;
  const auto fixed = [related](double value) {
    return related ? static_cast<std::int64_t>(value * 0x1p32) : -1;
  };
  const std::int64_t step_x = fixed(map.column.x);
  const std::int64_t step_y = fixed(map.column.y);
  const std::uint64_t width = source.width;
  const std::uint64_t height = source.height;
  for (int y = 0; y < target.height; ++y) {
    const PixelOffset start = map({0.5, y + 0.5});
    std::int64_t at_x = fixed(start.x);
    std::int64_t at_y = fixed(start.y);
    for (int x = 0, columns = target.width; x < columns; ++x, at_x += step_x, at_y += step_y) {
      const auto column = static_cast<std::uint64_t>(at_x >> 32);
      const auto row = static_cast<std::uint64_t>(at_y >> 32);
      column < width&& row < height ? inside(x, y, row * width + column) : outside(x, y);
    }
  }
}

}  // namespace warpbrot::explorer
