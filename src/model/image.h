#pragma once

#include <cstdint>
#include <vector>

#include "model/engine.h"

namespace warpbrot {

// sRGB, rows packed, row 0 on top.
struct Image {
  int width = 0;
  int height = 0;
  int depth = 8;  // as in RgbSpan
  std::vector<std::uint8_t> rgb;

  Image() = default;
  Image(int columns, int rows, int bits = 8)
      : width(columns), height(rows), depth(bits), rgb(pixel_bytes() * columns * rows) {}

  [[nodiscard]] std::size_t pixel_bytes() const { return RgbSpan{.depth = depth}.pixel_bytes(); }
  [[nodiscard]] RgbSpan span() { return {rgb.data(), pixel_bytes() * width, depth}; }
  [[nodiscard]] const std::uint8_t* at(int x, int y) const {
    return &rgb[pixel_bytes() * (static_cast<std::size_t>(y) * width + x)];
  }
  bool operator==(const Image&) const = default;
};

}  // namespace warpbrot
