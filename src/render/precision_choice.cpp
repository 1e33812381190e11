#include "render/precision_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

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

// A Julia set's pixels differ only in their first z. Where the orbit of 0 is slow or sensitive, so are those
// of the pixels that pass near 0, and rounding moves them by more than it seems to. This is by how many bits.
double bits_lost_near_zero(const View& view) {
  constexpr std::uint64_t most_steps = 1 << 14;
  constexpr double beyond_doubles = 0x1p45;
  const AnyFormula formula(view.formula());
  const BigComplex exact = julia_parameter(view, 53);
  const Complex<double> c{exact.re.to_double(), exact.im.to_double()};
  // An error in any step counts as one in the first, over the slope of the steps between.
  double slope = 1, peak = 1, errors = 1, errors_at_peak = 1;
  Complex<double> z = c;
  for (std::uint64_t n = 1; n < most_steps && within(z, std::max(4.0, squared_length(c))); ++n) {
    slope *= std::sqrt(squared_length(formula.derivative(z)));
    // Unless it escapes, what happens after its most sensitive point changes no count.
    if (n == view.iterations || slope < 1 / (beyond_doubles * beyond_doubles)) {
      errors = errors_at_peak;
      break;
    }
    errors += 1 / slope;
    if (slope > peak) std::tie(peak, errors_at_peak) = std::pair(slope, errors);
    if (peak > beyond_doubles) break;
    z = formula.step(z, c);
  }
  // Nearer to 0 than this, there is no detail left to lose.
  const double log2_detail = peak > beyond_doubles ? -HUGE_VAL : -std::log2(peak) / view.power;
  return std::log2(errors) - (view.power - 1) * std::max(log2_detail, std::min(0.0, log2_spacing(view)));
}

// An offset is rounded to the size of the view's long side, and must tell apart the pixels along its short
// one.
double spare_bits_of_offsets(const View& view, Precision precision) {
  return info(precision).mantissa_bits - log2_skew(view) - std::log2(std::max(view.width, view.height));
}

}  // namespace

double spare_bits(const View& view, Precision precision) {
  // Orbits reach a size of 1 to 2 wherever they start.
  const double size = std::max({1.0, std::abs(view.re.to_double()), std::abs(view.im.to_double())});
  return log2_spacing(view) - (std::ilogb(size) + 1 - info(precision).mantissa_bits) -
         (view.formula().is_julia ? bits_lost_near_zero(view) : 0);
}

PrecisionChoice choose_precision(const View& view, std::optional<Precision> forced, bool slow_f64) {
  // Auto never takes f32: the views that it gets right take milliseconds in f64 on any device.
  Precision precision = forced.value_or(slow_f64 ? Precision::f32x2 : Precision::f64);
  if (!forced && spare_bits_of_offsets(view, precision) < bits_to_stay_direct) precision = Precision::f64;
  double spare = spare_bits(view, precision);
  if (precision == Precision::f32x2 && spare < bits_to_stay_direct) precision = Precision::perturbed_f32x2;
  if (precision == Precision::f64 && spare < bits_to_stay_direct && !forced) precision = Precision::perturbed;
  if (precision == Precision::perturbed && log2_finest_offset(view) < log2_finest_in_doubles)
    precision = Precision::perturbed_floatexp;
  if (is_perturbed(precision)) spare = spare_bits_of_offsets(view, precision);
  if (spare >= bits_for_exact_counts) return {precision, std::nullopt};
  return {precision, fmt::format("{} is too coarse for this view: {}", info(precision).name,
                                 spare < bits_against_blocks ? "expect blocks and wrong counts"
                                                             : "some counts will be wrong")};
}

}  // namespace warpbrot
