#include "colour/colours.h"

#include "colour/gradient.h"
#include "fractal/shade.h"

namespace warpbrot {
namespace {

LinearRgb light_of(std::uint32_t rgb) {
  const auto part = [rgb](int shift) {
    return static_cast<float>(decode_srgb(((rgb >> shift) & 0xff) / 255.0));
  };
  return {part(16), part(8), part(0)};
}

// Its end pieces run on for ever.
BentLine line_through(const std::vector<Knot>& knots, Transfer transfer) {
  BentLine line;
  double slope = 0;
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    const double x = transferred(transfer, knots[i].value);
    const double run = transferred(transfer, knots[i + 1].value) - x;
    const double next = run > 0 ? (knots[i + 1].cycles - knots[i].cycles) / run : slope;
    if (i == 0)
      line = {.origin = x, .at_origin = knots[0].cycles, .slope = next};
    else
      line.hinges.at(line.hinge_count++) = {x, next - slope};
    slope = next;
  }
  return line;
}

}  // namespace

Colours::Colours(const Style& style)
    : shading_(style.shading),
      planes_(palette_planes(style.palette)),
      curve_(!shading_.has_texture() ? line_through(style.curve, shading_.transfer_in_use()) : BentLine()) {}

Shader Colours::shader(const View& view) const {
  return {shading_,
          planes_.data(),
          view.iterations,
          view.height,
          light_of(shading_.interior_colour),
          light_of(shading_.edge_colour),
          curve_};
}

}  // namespace warpbrot
