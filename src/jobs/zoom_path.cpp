#include "jobs/zoom_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "model/geometry.h"
#include "model/scenes.h"

namespace warpbrot {

namespace {

std::vector<Complex<double>> outline_of(const View& view) {
  if (view.formula().is_classic()) return {{-2.1, 0}, {0.55, 0.5}, {0.55, -0.5}, {-0.15, 1.2}, {-0.15, -1.2}};
  const View first = at_first_view(view);
  const double re = first.re.to_double();
  const double im = first.im.to_double();
  const double radius = 2 / first.zoom.to_double();
  return {{re - radius, im}, {re + radius, im}, {re, im - radius}, {re, im + radius}};
}

// A stretch would make a sliver of the whole set. So it grows from zoom 2 on, about as fast as it can without
// the view getting longer, and sooner if the place is not that deep.
double stretch_on_the_way(const View& place, const Decimal& zoom) {
  const auto depth_of = [](const Decimal& of) { return BigFloat(of, 64).log2() - 1; };
  const double full_at = std::min(log2_skew(place), depth_of(place.zoom));
  const double depth = depth_of(zoom);
  return full_at <= 0 || depth >= full_at ? place.stretch
                                          : std::pow(place.stretch, std::max(depth, 0.0) / full_at);
}

}  // namespace

void require_frames_within_limit(double frames) {
  if (frames > most_frames)
    throw InputError(fmt::format("{:.0f} frames are past the limit of {}", frames, most_frames));
}

Recipe ZoomPath::frame(int index) const {
  Recipe recipe = last;
  const int arrival = frames - held - 1;
  if (index >= arrival) return recipe;
  constexpr BigFloat::Bits bits = 96;
  const double share = easing.curve(static_cast<double>(index) / arrival);
  const BigFloat first(first_zoom, bits);
  const double doublings = (BigFloat(last.view.zoom, bits) / first).log2();
  recipe.view.zoom = index == 0 ? first_zoom : (first * power_of_two(share * doublings)).to_digits(12);
  recipe.view.stretch = stretch_on_the_way(last.view, recipe.view.zoom);
  if (turn != 0) recipe.view.rotation = std::remainder(last.view.rotation - (1 - share) * turn, 360.0);
  return recipe;
}

Decimal zoom_showing_whole_set(const View& view) {
  View unit = view;
  unit.zoom = Decimal("1");
  unit.stretch = 1;
  const BigComplex centre = centre_of(view, 64);
  double reach = 0;  // in half views
  for (const Complex<double> corner : outline_of(view)) {
    const PixelOffset at =
        pixel_offset(unit, {BigFloat(corner.re) - centre.re, BigFloat(corner.im) - centre.im});
    reach = std::max({reach, 2 * std::abs(at.x) / view.width, 2 * std::abs(at.y) / view.height});
  }
  return BigFloat(std::max(1 / reach, 1e-9)).to_digits(3);
}

}  // namespace warpbrot
