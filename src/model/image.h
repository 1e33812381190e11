#pragma once

#include <cstdint>
#include <vector>

#include "model/engine.h"

namespace warpbrot {

// 8-bit sRGB, rows packed, row 0 on top.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  Image() = default;
  Image(int columns, int rows) : width(columns), height(rows), rgb(std::size_t{3} * columns * rows) {}

  [[nodiscard]] RgbSpan span() { return {rgb.data(), std::size_t{3} * width}; }
  [[nodiscard]] const std::uint8_t* at(int x, int y) const {
    return &rgb[3 * (static_cast<std::size_t>(y) * width + x)];
  }
  bool operator==(const Image&) const = default;
};

}  // namespace warpbrot
