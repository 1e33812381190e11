#include "jobs/zoom_path.h"

#include <algorithm>

#include "model/geometry.h"

namespace warpbrot {

Recipe ZoomPath::frame(int index) const {
  Recipe recipe = last;
  if (index == frames - 1) return recipe;
  constexpr BigFloat::Bits bits = 96;
  const double share = easing.curve(static_cast<double>(index) / (frames - 1));
  const BigFloat first(first_zoom, bits);
  const double doublings = (BigFloat(last.view.zoom, bits) / first).log2();
  recipe.view.zoom = index == 0 ? first_zoom : (first * power_of_two(share * doublings)).to_digits(12);
  if (turn != 0) recipe.view.rotation = std::remainder(last.view.rotation - (1 - share) * turn, 360.0);
  return recipe;
}

Decimal zoom_showing_whole_set(const View& view) {
  View unit = view;
  unit.zoom = Decimal("1");
  const BigComplex centre = centre_of(view, 64);
  double reach = 0;  // in half views
  for (const Complex<double> corner :
       {Complex<double>{-2.1, 0}, {0.55, 0.5}, {0.55, -0.5}, {-0.15, 1.2}, {-0.15, -1.2}}) {
    const PixelOffset at =
        pixel_offset(unit, {BigFloat(corner.re) - centre.re, BigFloat(corner.im) - centre.im});
    reach = std::max({reach, 2 * std::abs(at.x) / view.width, 2 * std::abs(at.y) / view.height});
  }
  return BigFloat(std::max(1 / reach, 1e-9)).to_digits(3);
}

}  // namespace warpbrot
