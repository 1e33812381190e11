#include "model/geometry.h"

#include <algorithm>
#include <cmath>

namespace warpbrot {
namespace {

// Ample for a coarse and a fine double.
constexpr BigFloat::Bits working_bits = 192;

BigFloat spacing(const View& view) {
  return BigFloat(4.0) / (BigFloat(view.zoom, working_bits) * view.height);
}

BigComplex stretched(const BigComplex& offset, const View& view, const BigFloat& factor) {
  if (view.stretch == 1) return offset;
  const BigComplex direction = unit_at_degrees(view.stretch_angle, working_bits);
  const BigComplex turned = offset * conjugate(direction);
  return BigComplex{turned.re * factor, turned.im / factor} * direction;
}

Complex<double> up_over_right(const View& view, const BigComplex& right, const BigComplex& up) {
  if (view.stretch == 1) return {0, view.flip ? -1.0 : 1.0};
  const BigComplex product = up * conjugate(right);
  const BigFloat squared = right.re * right.re + right.im * right.im;
  return {(product.re / squared).to_double(), (product.im / squared).to_double()};
}

Coordinate<double> make_coordinate(const BigFloat& origin, const BigFloat& column, const BigFloat& row,
                                   const View& view, Precision precision) {
  const double reach = std::abs(origin.to_double()) + std::abs(column.to_double()) * view.width +
                       std::abs(row.to_double()) * view.height;
  // Multiples of `unit` add exactly in this precision, up to twice the largest value in the view.
  const double unit = std::ldexp(1.0, std::ilogb(std::max(reach, 8.0)) + 2 - info(precision).mantissa_bits);
  const auto coarse = [&](const BigFloat& value) { return (value / unit).rounded().to_double() * unit; };
  const auto fine = [&](const BigFloat& value) { return (value - coarse(value)).to_double(); };
  // A float's remainder has no bits to spare for snapping.
  const double snap = runs_on_floats(precision) ? 0.0 : 0x1.8p28 * unit;
  return {{coarse(origin), coarse(column), coarse(row)}, {fine(origin), fine(column), fine(row)}, snap};
}

// The smallest squared distance, in steps of 1 / samples, between points of the lattice (k, k * slope).
int closest_pair(int samples, int slope) {
  const auto wrapped = [samples](int steps) { return std::min(steps % samples, samples - steps % samples); };
  int closest = samples * samples;
  for (int k = 1; k < samples; ++k) {
    closest = std::min(closest, wrapped(k) * wrapped(k) + wrapped(k * slope) * wrapped(k * slope));
  }
  return closest;
}

template <typename MakeCoordinate>
Grid grid_about(const View& view, const BigComplex& centre, int exponent, PixelOffset offset,
                MakeCoordinate coordinate) {
  const int origin_x = view.width / 2;
  const int origin_y = view.height / 2;
  const BigComplex to_origin = plane_offset(
      view, {origin_x + 0.5 - view.width / 2.0 + offset.x, origin_y + 0.5 - view.height / 2.0 + offset.y});
  const BigComplex column = plane_offset(view, {1, 0});
  const BigComplex row = plane_offset(view, {0, 1});
  const BigComplex up{-row.re, -row.im};
  const BigFloat unit = power_of_two(exponent);
  const auto in_units = [&](const BigComplex& step) {
    return Complex<double>{(step.re / unit).to_double(), (step.im / unit).to_double()};
  };
  const BigComplex julia = julia_parameter(view, working_bits);
  return {.re = coordinate((centre.re + to_origin.re) / unit, column.re / unit, row.re / unit),
          .im = coordinate((centre.im + to_origin.im) / unit, column.im / unit, row.im / unit),
          .pixel = {in_units(column), in_units(up)},
          .up_over_right = up_over_right(view, column, up),
          .origin_x = origin_x,
          .origin_y = origin_y,
          .limit = view.iterations,
          .escape_radius = view.escape_radius,
          .formula = view.formula(),
          .julia = {julia.re.to_double(), julia.im.to_double()},
          .exponent = exponent};
}

BigComplex centre_difference(const View& from, const View& to) {
  if (from.re == to.re && from.im == to.im) return {0.0, 0.0};
  const BigFloat::Bits bits = std::max(centre_bits(from), centre_bits(to));
  const BigComplex a = centre_of(from, bits);
  const BigComplex b = centre_of(to, bits);
  return {(a.re - b.re).with_bits(working_bits), (a.im - b.im).with_bits(working_bits)};
}

}  // namespace

double log2_spacing(const View& view) {
  return spacing(view).log2() - log2_skew(view) / 2;
}

double log2_skew(const View& view) {
  return 2 * std::abs(std::log2(view.stretch));
}

double log2_finest_offset(const View& view) {
  return std::min(0.0, log2_spacing(view)) * (view.formula().is_julia ? view.power : 1);
}

BigComplex plane_offset(const View& view, PixelOffset move) {
  const BigComplex rotation = unit_at_degrees(view.rotation, working_bits);
  const BigFloat scale = spacing(view);
  return stretched({(rotation.re * move.x + rotation.im * move.y) * scale,
                    (rotation.im * move.x - rotation.re * move.y) * scale * (view.flip ? -1.0 : 1.0)},
                   view, view.stretch);
}

PixelOffset pixel_offset(const View& view, const BigComplex& change) {
  const BigComplex rotation = unit_at_degrees(view.rotation, working_bits);
  const BigFloat scale = spacing(view);
  const BigComplex plain = stretched(change, view, 1.0 / BigFloat(view.stretch, working_bits));
  const BigFloat im = plain.im * (view.flip ? -1.0 : 1.0);
  return {((rotation.re * plain.re + rotation.im * im) / scale).to_double(),
          ((rotation.im * plain.re - rotation.re * im) / scale).to_double()};
}

BigFloat::Bits centre_bits(const View& view) {
  return static_cast<BigFloat::Bits>(std::max(0.0, -log2_spacing(view))) + 128;
}

BigComplex centre_of(const View& view, BigFloat::Bits bits) {
  return {BigFloat(view.re, bits), BigFloat(view.im, bits)};
}

BigComplex julia_parameter(const View& view, BigFloat::Bits bits) {
  return {BigFloat(view.julia_re.value_or(Decimal()), bits),
          BigFloat(view.julia_im.value_or(Decimal()), bits)};
}

PixelMap map_pixels(const View& from, const View& to) {
  const PixelOffset centre = pixel_offset(to, centre_difference(from, to));
  PixelMap map{{to.width / 2.0 + centre.x, to.height / 2.0 + centre.y},
               pixel_offset(to, plane_offset(from, {1, 0})),
               pixel_offset(to, plane_offset(from, {0, 1}))};
  map.origin = map({-from.width / 2.0, -from.height / 2.0});
  return map;
}

std::optional<PixelOffset> whole_pixel_pan(const View& from, const View& to) {
  View moved = from;
  moved.re = to.re;
  moved.im = to.im;
  if (moved != to) return std::nullopt;
  const BigComplex change = centre_difference(from, to);
  const PixelOffset rough = pixel_offset(to, change);
  const PixelOffset pan{std::round(rough.x), std::round(rough.y)};
  if (!(std::abs(pan.x) < to.width && std::abs(pan.y) < to.height)) return std::nullopt;
  const BigComplex exact = plane_offset(to, pan);
  const PixelOffset rest = pixel_offset(to, {change.re - exact.re, change.im - exact.im});
  return std::hypot(rest.x, rest.y) < 0x1p-70 ? std::optional(pan) : std::nullopt;
}

Grid make_grid(const View& view, Precision precision, PixelOffset offset) {
  return grid_about(view, centre_of(view, working_bits), 0, offset,
                    [&](const BigFloat& origin, const BigFloat& column, const BigFloat& row) {
                      return make_coordinate(origin, column, row, view, precision);
                    });
}

Grid make_offset_grid(const View& view, const BigComplex& centre, int exponent, PixelOffset offset) {
  return grid_about(
      view, centre, exponent, offset,
      [](const BigFloat& origin, const BigFloat& column, const BigFloat& row) {
        return Coordinate<double>{{origin.to_double(), column.to_double(), row.to_double()}, {}, 0};
      });
}

std::vector<PixelOffset> sample_offsets(int samples) {
  int best_slope = 1;
  for (int slope = 2; slope < samples; ++slope) {
    if (closest_pair(samples, slope) > closest_pair(samples, best_slope)) best_slope = slope;
  }
  int row_sum = 0;
  for (int k = 0; k < samples; ++k) row_sum += k * best_slope % samples;

  const double count = samples;
  std::vector<PixelOffset> offsets;
  offsets.reserve(samples);
  for (int k = 0; k < samples; ++k) {
    offsets.push_back({(k - (count - 1) / 2) / count, (k * best_slope % samples - row_sum / count) / count});
  }
  return offsets;
}

}  // namespace warpbrot
