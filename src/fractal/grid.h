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

// The derivatives of a complex number by the way right across the picture and by the way up, in pixels.
template <typename N>
struct Tangents {
  N right;
  N up;
};

// Above power 2, the last step can take them past a float's range. So they are carried in larger units.
constexpr int log2_tangent_unit(Formula formula) {
  return formula.power > 2 ? 24 : 0;
}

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
  Tangents<Complex<double>> pixel;  // of the point
  Complex<double> up_over_right;    // their quotient: exactly i or -i, unless the view is stretched
  int origin_x;                     // the pixel at u = v = 0
  int origin_y;
  std::uint64_t limit;
  double escape_radius;
  Formula formula;
  Complex<double> julia;  // the c of a Julia set
  // In a perturbed precision, a point is an offset from the reference's, and it and `pixel` are in units of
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
  Tangents<Complex<Rough<T>>> c_by_pixel;
  T squared_radius;
  // The bound for tests that skip steps. Past a radius of exactly 2, rounding can bring an orbit back
  // inside for a step or two, so anything near the radius is checked again step by step.
  T safe_squared_radius;
  std::uint64_t limit;
  Patch patch;  // relative to the grid's origin
  float log2_log2_squared_radius;
  Complex<float> up_over_right;
  bool is_stretched;
  const Spot* spots;  // from the patch's first
  int spots_pitch;
  // The classic formula reads none of these.
  Formula formula;
  Complex<T> julia;
  Tangents<Complex<Rough<T>>> first_z_by_pixel;
  float steps_in_a_squaring;
  float tangent_unit;

  PatchGrid(const Grid& grid, const Patch& part)
      : re(narrowed(grid.re)),
        im(narrowed(grid.im)),
        c_by_pixel(tangents_if(!grid.formula.is_julia, grid)),
        squared_radius(static_cast<T>(grid.escape_radius * grid.escape_radius)),
        safe_squared_radius(squared_radius * T(1 - 0x1p-14)),
        limit(grid.limit),
        patch{part.x - grid.origin_x, part.y - grid.origin_y, part.width, part.height, part.stride},
        log2_log2_squared_radius(portable_log2(portable_log2(static_cast<float>(squared_radius)))),
        up_over_right{static_cast<float>(grid.up_over_right.re), static_cast<float>(grid.up_over_right.im)},
        is_stretched(up_over_right.re != 0 || fabsf(up_over_right.im) != 1),
        spots(grid.spots != nullptr ? grid.spots + std::ptrdiff_t{part.y} * grid.spots_pitch + part.x
                                    : nullptr),
        spots_pitch(grid.spots_pitch),
        formula(grid.formula),
        julia{static_cast<T>(grid.julia.re), static_cast<T>(grid.julia.im)},
        first_z_by_pixel(tangents_if(grid.formula.is_julia, grid)),
        steps_in_a_squaring(1 / portable_log2(static_cast<float>(formula.power))),
        tangent_unit(static_cast<float>(1 << log2_tangent_unit(formula))) {}

  // The c and the first z of a point, for the formula's type F.
  template <typename F>
  [[nodiscard]] WARPBROT_SHARED Complex<T> c_of(const Complex<T>& point) const {
    return !F::is_classic && formula.is_julia ? julia : point;
  }
  template <typename F>
  [[nodiscard]] WARPBROT_SHARED Complex<T> first_z_of(const Complex<T>& point) const {
    return !F::is_classic && formula.is_julia ? point : Complex<T>{};
  }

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
  static Tangents<Complex<Rough<T>>> tangents_if(bool wanted, const Grid& grid) {
    const auto in_units = [&](Complex<double> step) {
      step = times_power_of_two(step, -log2_tangent_unit(grid.formula));
      return Complex<Rough<T>>{static_cast<Rough<T>>(step.re), static_cast<Rough<T>>(step.im)};
    };
    if (!wanted) return {};
    return {in_units(grid.pixel.right), in_units(grid.pixel.up)};
  }
  static Plane<T> narrowed(const Plane<double>& plane) {
    return {static_cast<T>(plane.origin), static_cast<T>(plane.column), static_cast<T>(plane.row)};
  }
  static Coordinate<T> narrowed(const Coordinate<double>& coordinate) {
    return {narrowed(coordinate.coarse), narrowed(coordinate.fine), static_cast<T>(coordinate.snap)};
  }
};

}  // namespace warpbrot
