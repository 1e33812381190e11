#include "render/precision_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/geometry.h"

namespace warpbrot {
namespace {

// Rounding in the orbit acts like an error of a few units in the last place of c. With this many bits
// to spare, that moves a sample by under a hundredth of a pixel.
constexpr double bits_for_exact_counts = 8;
// With fewer, neighbouring pixels begin to share a value of c and show as blocks.
constexpr double bits_against_blocks = 2;

}  // namespace

double spare_bits(const View& view, Precision precision) {
  // Orbits reach a size of 1 to 2 wherever they start.
  const double size = std::max({1.0, std::abs(view.re.to_double()), std::abs(view.im.to_double())});
  return log2_spacing(view) - (std::ilogb(size) + 1 - info(precision).mantissa_bits);
}

PrecisionChoice choose_precision(const View& view, std::optional<Precision> forced) {
  // Auto never takes f32: the views that it gets right take milliseconds in f64 on any device.
  const Precision precision = forced.value_or(Precision::f64);
  const double spare = spare_bits(view, precision);
  if (spare >= bits_for_exact_counts) return {precision, std::nullopt};
  if (!forced && spare < bits_against_blocks) {
    throw InputError(fmt::format("zoom {} is too deep for f64, which ends near zoom {:.0e} at this size",
                                 in_quotes(view.zoom.text()), 0x1p52 / view.height));
  }
  return {precision, fmt::format("{} is too coarse for this view: {}", info(precision).name,
                                 spare < bits_against_blocks ? "expect blocks and wrong counts"
                                                             : "some counts will be wrong")};
}

}  // namespace warpbrot
