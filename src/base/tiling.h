// Cuts a rectangle into tiles, in reading order; those on the right and bottom edges may be smaller.
#pragma once

#include <algorithm>
#include <cstddef>

namespace warpbrot {

template <typename T>
constexpr T divide_up(T value, T by) {
  return (value + by - 1) / by;
}

struct Tile {
  int column;
  int row;
  int width;
  int height;
};

class Tiling {
 public:
  Tiling(int width, int height, int tile_width, int tile_height)
      : width_(width), height_(height), tile_width_(tile_width), tile_height_(tile_height) {}

  [[nodiscard]] std::size_t size() const { return across() * divide_up(height_, tile_height_); }

  Tile operator[](std::size_t index) const {
    const int column = static_cast<int>(index % across()) * tile_width_;
    const int row = static_cast<int>(index / across()) * tile_height_;
    return {column, row, std::min(tile_width_, width_ - column), std::min(tile_height_, height_ - row)};
  }

 private:
  [[nodiscard]] std::size_t across() const { return divide_up(width_, tile_width_); }

  int width_;
  int height_;
  int tile_width_;
  int tile_height_;
};

}  // namespace warpbrot
