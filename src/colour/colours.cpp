#include "colour/colours.h"

#include <cmath>
#include <numbers>

#include "colour/gradient.h"

namespace warpbrot {

Colours::Colours(const Style& style) : style_(style), planes_(palette_planes(style.palette)) {}

Shader Colours::shader(std::uint64_t limit) const {
  constexpr double pixels_per_edge_unit = 0.2;
  const double angle = style_.light_angle * std::numbers::pi / 180;
  return {.palette = planes_.data(),
          .limit = limit,
          .density = style_.density,
          .offset = style_.offset,
          .edge_width = static_cast<float>(style_.edges * pixels_per_edge_unit),
          .light_strength = static_cast<float>(style_.light),
          .light_x = static_cast<float>(std::cos(angle)),
          .light_y = static_cast<float>(std::sin(angle))};
}

}  // namespace warpbrot
