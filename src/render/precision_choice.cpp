#include "render/precision_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/geometry.h"

namespace warpbrot {
namespace {

// Rounding in the orbit acts like an error of a few units in the last place of c. With this many bits
// to spare, that moves a sample by under a hundredth of a pixel.
constexpr double bits_for_exact_counts = 8;
// With fewer, neighbouring pixels begin to share a value of c and show as blocks.
constexpr double bits_against_blocks = 2;
// Where there is a choice, perturbation takes over with room to spare.
constexpr double bits_to_stay_direct = 12;
// Below this spacing, an offset's last bits would be lost to underflow in a double.
constexpr double log2_finest_in_doubles = -940;

}  // namespace

double spare_bits(const View& view, Precision precision) {
  // Orbits reach a size of 1 to 2 wherever they start.
  const double size = std::max({1.0, std::abs(view.re.to_double()), std::abs(view.im.to_double())});
  return log2_spacing(view) - (std::ilogb(size) + 1 - info(precision).mantissa_bits);
}

PrecisionChoice choose_precision(const View& view, std::optional<Precision> forced, bool slow_f64) {
  // Auto never takes f32: the views that it gets right take milliseconds in f64 on any device.
  Precision precision = forced.value_or(slow_f64 ? Precision::f32x2 : Precision::f64);
  const double spare = spare_bits(view, precision);
  if (precision == Precision::f32x2 && spare < bits_to_stay_direct) precision = Precision::perturbed_f32x2;
  if (precision == Precision::f64 && spare < bits_to_stay_direct && !forced) precision = Precision::perturbed;
  if (precision == Precision::perturbed && log2_spacing(view) < log2_finest_in_doubles)
    precision = Precision::perturbed_floatexp;
  if (is_perturbed(precision) || spare >= bits_for_exact_counts) return {precision, std::nullopt};
  return {precision, fmt::format("{} is too coarse for this view: {}", info(precision).name,
                                 spare < bits_against_blocks ? "expect blocks and wrong counts"
                                                             : "some counts will be wrong")};
}

}  // namespace warpbrot
