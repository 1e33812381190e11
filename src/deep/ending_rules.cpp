#include "deep/ending_rules.h"

#include "model/geometry.h"

namespace warpbrot::deep {

double log2_view_radius(const View& view) {
  return log2_spacing(view) + std::log2(std::hypot(view.width + 2.0, view.height + 2.0) / 2);
}

EndingRules::EndingRules(const View& view)
    : formula_(view.formula),
      view_radius_(floatexp_power_of_two(log2_view_radius(view))),
      log2_escape_radius_(std::log2(view.escape_radius)),
      log2_furthest_nucleus_(log2_spacing(view) + log2_pixels_to_far_nucleus) {}

std::optional<OrbitEnd> EndingRules::after(FloatExp64 z) {
  const std::uint64_t n = ++steps_;
  by_c_ = times_plus(derivative_, by_c_, floatexp_one);
  derivative_ = step_derivative(formula_, z);
  by_first_ = normalised(derivative_ * by_first_);
  const auto log2_to_nucleus = [&] { return log2_length(z) - log2_length(by_c_); };
  if (z.exponent < nearest_exponent_ - 3) {
    nearest_ = {Ending::far_period, n, log2_to_nucleus()};
    nearest_exponent_ = z.exponent;
  }

  const int spread = size_key(by_c_ * view_radius_);  // of the pixels' values round this one
  if (z.exponent >= 2) {
    // While the pixels are still close together, only the reference can tell which of them pass the radius.
    const bool over =
        log2_length(z) > log2_escape_radius_ + 0.01 || size_key(z) < spread + 10 * key_octave<FloatExp64>;
    return over ? std::optional(OrbitEnd{Ending::escaped, n}) : std::nullopt;
  }
  if (size_key(z) < spread) return OrbitEnd{Ending::period, n, log2_to_nucleus()};
  // Outside the set, this derivative stays above about 1 / count^2, which at any limit is more.
  constexpr int attracted_exponent = -110;
  if (by_first_.exponent < attracted_exponent) return OrbitEnd{Ending::attracted, n};
  // A far period needs finer BLAs, so it pays only where the orbit would be long.
  if (n > 1 << 16 && n > 64 * nearest_.length && nearest_.log2_to_nucleus < log2_furthest_nucleus_)
    return nearest_;
  return std::nullopt;
}

}  // namespace warpbrot::deep
