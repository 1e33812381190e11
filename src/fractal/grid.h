// Which points a kernel iterates, and when it stops.
#pragma once

#include <memory>

#include "fractal/formulas.h"

namespace warpbrot {

// origin + column * u + row * v, for whole u and v.
template <typename T>
struct Plane {
  T origin;
  T column;
  T row;

  [[nodiscard]] WARPBROT_SHARED T at(T u, T v) const { return fused(u, column, fused(v, row, origin)); }
};

// One coordinate of c, as a coarse part whose arithmetic is exact plus a small remainder. Their sum is
// the exact coordinate rounded once, so a point keeps its value in any tile and after any pan.
template <typename T>
struct Coordinate {
  Plane<T> coarse;
  Plane<T> fine;
  // Adding and subtracting this clears the remainder's own rounding noise, so that 0 is exactly 0.
  T snap;

  [[nodiscard]] WARPBROT_SHARED T at(T u, T v) const {
    return coarse.at(u, v) + ((fine.at(u, v) + snap) - snap);
  }
};

// `width` by `height` pixels of an image, from (x, y), taking every `stride`th column and row.
struct Patch {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  int stride = 1;

  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }

  // `column` and `row` count this patch's own samples.
  [[nodiscard]] Patch part(int column, int row, int columns, int rows) const {
    return {x + column * stride, y + row * stride, columns, rows, stride};
  }

  bool operator==(const Patch&) const = default;
};

// A sample anywhere in a picture: a pixel, counted from the grid's origin, and a move from its centre.
struct alignas(16) Spot {
  float u;
  float v;
  float right;
  float down;
};

struct DeepTables;

// A perturbed sample never escapes if origin + scale c is this far within the main cardioid or the period-2
// disc, by Mandelbrot::outside_body(). Unless it is set, that holds for none.
struct InteriorTest {
  Complex<double> origin{1, 0};
  Complex<double> scale{};
  double margin = 0;

  static InteriorTest always() { return {{-1, 0}}; }
};

// One sample in each pixel of a whole image. The numbers are held as doubles but already rounded to
// the precision that they were made for.
struct Grid {
  Coordinate<double> re;
  Coordinate<double> im;
  Complex<double> pixel;  // the change in c from one column to the next
  int origin_x;           // the pixel at u = v = 0
  int origin_y;
  bool mirrored;
  std::uint64_t limit;
  double escape_radius;
  Formula formula;
  // In a perturbed precision, c is an offset from the reference's, and it and `pixel` are in units of
  // 2^exponent.
  int exponent = 0;
  std::shared_ptr<const DeepTables> tables = nullptr;
  int finer_octaves = 0;  // by which skips must be more exact than the tables ask
  InteriorTest interior = {};
  // If set, a patch is of this array, in the memory of whoever iterates, and not of the picture. So any
  // kernel can iterate scattered samples.
  const Spot* spots = nullptr;
  int spots_pitch = 0;
};

// A patch of a grid in the number type T: all that a kernel needs to know about the view.
template <typename T>
struct PatchGrid {
  Coordinate<T> re;
  Coordinate<T> im;
  Complex<T> pixel;
  T squared_radius;
  // The bound for tests that skip steps. Past a radius of exactly 2, rounding can bring an orbit back
  // inside for a step or two, so anything near the radius is checked again step by step.
  T safe_squared_radius;
  std::uint64_t limit;
  Patch patch;  // relative to the grid's origin
  float log2_log2_squared_radius;
  float upward;       // the sign that turns an imaginary part into "up the screen"
  const Spot* spots;  // from the patch's first
  int spots_pitch;

  PatchGrid(const Grid& grid, const Patch& part)
      : re(narrowed(grid.re)),
        im(narrowed(grid.im)),
        pixel{static_cast<T>(grid.pixel.re), static_cast<T>(grid.pixel.im)},
        squared_radius(static_cast<T>(grid.escape_radius * grid.escape_radius)),
        safe_squared_radius(squared_radius * T(1 - 0x1p-14)),
        limit(grid.limit),
        patch{part.x - grid.origin_x, part.y - grid.origin_y, part.width, part.height, part.stride},
        log2_log2_squared_radius(portable_log2(portable_log2(static_cast<float>(squared_radius)))),
        upward(grid.mirrored ? -1.0F : 1.0F),
        spots(grid.spots != nullptr ? grid.spots + std::ptrdiff_t{part.y} * grid.spots_pitch + part.x
                                    : nullptr),
        spots_pitch(grid.spots_pitch) {}

  [[nodiscard]] WARPBROT_SHARED Complex<T> point(int column, int row) const {
    if (spots != nullptr) {
      // A GPU's threads beyond the edge ask too.
      const Spot spot =
          spots[smaller(row, patch.height - 1) * spots_pitch + smaller(column, patch.width - 1)];
      const T u = widened(spot.u) + widened(spot.right);
      const T v = widened(spot.v) + widened(spot.down);
      return {re.at(u, v), im.at(u, v)};
    }
    const auto u = static_cast<T>(patch.x + column * patch.stride);
    const auto v = static_cast<T>(patch.y + row * patch.stride);
    return {re.at(u, v), im.at(u, v)};
  }

 private:
  WARPBROT_SHARED static T widened(float value) {
    if constexpr (std::is_same_v<T, FloatPair>) {
      return {value, 0};
    } else {
      return value;
    }
  }
  static Plane<T> narrowed(const Plane<double>& plane) {
    return {static_cast<T>(plane.origin), static_cast<T>(plane.column), static_cast<T>(plane.row)};
  }
  static Coordinate<T> narrowed(const Coordinate<double>& coordinate) {
    return {narrowed(coordinate.coarse), narrowed(coordinate.fine), static_cast<T>(coordinate.snap)};
  }
};

}  // namespace warpbrot
