#include "colour/colours.h"

#include <algorithm>
#include <cmath>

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

double Colours::calm_cycles() const {
  // In 8-bit levels, between the mean of a stretch's ends and its middle. The whole stretch is a third as far
  // off.
  constexpr double most_sag = 16;
  const auto sag = [&](int reach) {
    double most = 0;
    for (int at = 0; at < std::ssize(planes_); ++at) {
      const int plane = at / palette_entries * palette_entries;
      const auto root = [&](int step) {
        return std::sqrt(planes_[plane + (at + step + palette_entries) % palette_entries] + 0.01F);
      };
      most = std::max(most, 255.0 * std::abs((root(-reach) + root(reach)) / 2 - root(0)));
    }
    return most;
  };
  double calm = 0;
  for (const int reach : {1, 3, 6, 12, 25, 51, 102}) {
    if (sag(reach) > most_sag) break;
    calm = 2.0 * reach / palette_entries;
  }
  return calm;
}

}  // namespace warpbrot
