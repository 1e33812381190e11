#include "explorer/orbit_trace.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "deep/big_orbit.h"

namespace warpbrot::explorer {
namespace {

// A short orbit cannot tell all of a deep view's digits apart, as a step magnifies an error only so much.
double bits_for_orbit(const View& view, int steps) {
  const double c = view.formula().is_julia
                       ? std::exp2(deep::log2_length(deep::to_floatexp(julia_parameter(view, 64))))
                       : 0;
  const double lost_in_a_step = std::log2(view.power * (2 + c));
  return 128 + std::min(-log2_finest_offset(view), steps * lost_in_a_step);
}

// Roughly, in MPFR on a desktop core.
double nanoseconds_for_step(int power, double bits) {
  const auto exponent = static_cast<unsigned>(power);
  const double products = 2.0 * (std::bit_width(exponent) - 1) + 4.0 * (std::popcount(exponent) - 1);
  return 60 + products * (60 + 2 * std::pow(bits / 64, 1.6));
}

}  // namespace

std::vector<Complex<double>> orbit_at(const View& view, PixelOffset pointer, int most_steps) {
  constexpr double most_nanoseconds = 2e6;
  const bool is_julia = view.formula().is_julia;
  auto steps = static_cast<int>(
      std::min<std::uint64_t>(std::clamp(most_steps, 0, 1 << 14), view.iterations + (is_julia ? 1 : 0)));
  while (steps * nanoseconds_for_step(view.power, bits_for_orbit(view, steps)) > most_nanoseconds)
    steps = steps * 7 / 8;

  const auto bits = static_cast<BigFloat::Bits>(bits_for_orbit(view, steps));
  const BigComplex point = centre_of(view, bits) +
                           plane_offset(view, {pointer.x - view.width / 2.0, pointer.y - view.height / 2.0});
  deep::BigOrbit orbit(view.formula(), is_julia ? julia_parameter(view, bits) : point, point);
  std::vector<Complex<double>> values;
  for (; steps > 0; --steps, orbit.step()) {
    const Complex<double> z{orbit.z().re.to_double(), orbit.z().im.to_double()};
    values.push_back(z);
    if (z.re * z.re + z.im * z.im > view.escape_radius * view.escape_radius) break;
  }
  return values;
}

}  // namespace warpbrot::explorer
