// From a View's exact numbers to the rounded ones that kernels use.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "fractal/grid.h"
#include "model/precision.h"
#include "model/view.h"
#include "numbers/big_float.h"

namespace warpbrot {

// A position in pixels: x to the right, y down.
struct PixelOffset {
  double x = 0;
  double y = 0;
};

// log2 of the distance between neighbouring pixels, in the direction in which a stretch makes it least.
double log2_spacing(const View& view);
// By how much that is more in the other direction.
double log2_skew(const View& view);

// The change in c for a move across the image.
BigComplex plane_offset(const View& view, PixelOffset move);

// The reverse of that.
PixelOffset pixel_offset(const View& view, const BigComplex& change);

// log2 of the smallest difference between two pixels' orbits that matters. It is the spacing, but a Julia set
// has no dc to keep orbits apart, and a pass near 0 raises their difference to the power.
double log2_finest_offset(const View& view);

// Enough to place a point of this view to far less than a pixel.
BigFloat::Bits centre_bits(const View& view);
BigComplex centre_of(const View& view, BigFloat::Bits bits);
// The c of a Julia set, or else 0.
BigComplex julia_parameter(const View& view, BigFloat::Bits bits);

// Where each position in one picture lies in another. Here (0, 0) is the top left corner.
struct PixelMap {
  PixelOffset origin;
  PixelOffset column;
  PixelOffset row;

  PixelOffset operator()(PixelOffset at) const {
    return {origin.x + at.x * column.x + at.y * row.x, origin.y + at.x * column.y + at.y * row.y};
  }
  [[nodiscard]] double scale() const { return std::hypot(column.x, column.y); }
};

PixelMap map_pixels(const View& from, const View& to);

// If `to` is `from` moved by whole pixels, so that they share their samples: how far the picture moves.
std::optional<PixelOffset> whole_pixel_pan(const View& from, const View& to);

// The grid whose samples lie at `offset` from the centre of each pixel.
Grid make_grid(const View& view, Precision precision, PixelOffset offset = {});

// The same for a perturbed view whose centre is `centre` away from the reference.
Grid make_offset_grid(const View& view, const BigComplex& centre, int exponent, PixelOffset offset);

// `samples` offsets, spread evenly over a pixel and centred on it.
std::vector<PixelOffset> sample_offsets(int samples);

}  // namespace warpbrot
