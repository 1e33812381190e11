// From a View's exact numbers to the rounded ones that kernels use.
#pragma once

#include <vector>

#include "core/big_float.h"
#include "core/precision.h"
#include "core/sampler.h"
#include "core/view.h"

namespace warpbrot {

// A position in pixels: x to the right, y down.
struct PixelOffset {
  double x = 0;
  double y = 0;
};

// log2 of the distance between neighbouring pixels.
double log2_spacing(const View& view);

// The change in c for a move across the image.
BigComplex plane_offset(const View& view, PixelOffset move);

// The grid whose samples lie at `offset` from the centre of each pixel.
Grid make_grid(const View& view, Precision precision, PixelOffset offset = {});

// `samples` offsets, spread evenly over a pixel and centred on it.
std::vector<PixelOffset> sample_offsets(int samples);

}  // namespace warpbrot
