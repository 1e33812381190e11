#include "deep/ending_rules.h"

#include "model/geometry.h"

namespace warpbrot::deep {

double log2_view_radius(const View& view) {
  return log2_spacing(view) + log2_skew(view) +
         std::log2(std::hypot(view.width + 2.0, view.height + 2.0) / 2);
}

EndingRules::EndingRules(const View& view)
    : view_radius_(floatexp_power_of_two(log2_view_radius(view))),
      log2_escape_radius_(std::log2(view.escape_radius)),
      log2_furthest_nucleus_(log2_spacing(view) + log2_pixels_to_far_nucleus),
      // A tenth of a second or so.
      cheap_steps_(static_cast<std::uint64_t>(0x1p29 / (64 + std::max(0.0, -log2_spacing(view))))) {}

void EndingRules::note_nearest() {
  nearest_ = lap_;
  const bool is_near = log2_to_nucleus() < log2_furthest_nucleus_;
  // A far period needs finer BLAs, so it pays only where the orbit would be long. One that starts within the
  // minibrot's own circle of radius 2 is bound to be.
  const std::uint64_t long_orbit = std::max<std::uint64_t>(1 << 16, 64 * lap_.steps);
  const bool circles = log2_length(product(lap_.by_first, lap_.end)) < 1;
  far_period_ = {Ending::far_period, lap_.steps, log2_to_nucleus()};
  far_period_after_ = !is_near ? UINT64_MAX : circles ? std::min(long_orbit, cheap_steps_) : long_orbit;
}

std::optional<OrbitEnd> EndingRules::after(FloatExp64 z) {
  lap_.take(z);
  const std::uint64_t n = lap_.steps;
  if (n == 1 || z.exponent < nearest_.end.exponent - 3) note_nearest();

  const int spread = size_key(product(lap_.by_c, view_radius_));  // of the pixels' values round this one
  if (z.exponent >= 2) {
    // While the pixels are still close together, only the reference can tell which of them pass the radius.
    const bool over =
        log2_length(z) > log2_escape_radius_ + 0.01 || size_key(z) < spread + 10 * key_octave<FloatExp64>;
    return over ? std::optional(OrbitEnd{Ending::escaped, n}) : std::nullopt;
  }
  if (size_key(z) < spread) {
    nearest_ = lap_;
    return OrbitEnd{Ending::period, n, log2_to_nucleus()};
  }
  if (n > far_period_after_) return far_period_;
  if (lap_.by_first.exponent + z.exponent < attracted_exponent) return OrbitEnd{Ending::attracted, n};
  return std::nullopt;
}

}  // namespace warpbrot::deep
