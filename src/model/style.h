// How a field becomes colour.
#pragma once

#include <array>
#include <string_view>

#include "fractal/field.h"
#include "model/palette.h"

namespace warpbrot {

struct Style {
  Palette palette = builtin_palettes().front();
  double density = 1;
  double offset = 0;
  double edges = 1;
  double light = 0.6;
  double light_angle = 135;

  bool operator==(const Style&) const = default;
};

inline Detail detail_for(const Style& style) {
  return style.edges > 0 || style.light > 0 ? Detail::distance : Detail::smooth;
}

// The style's numbers by name, so that flags, files and sliders agree on them.
struct StyleSetting {
  std::string_view name;
  double Style::*member;
  double low;
  double high;
  std::string_view meaning;
};

constexpr std::array<StyleSetting, 5> style_settings{{
    {"density", &Style::density, 1e-6, 1e6, "how quickly the palette repeats"},
    {"offset", &Style::offset, -1e6, 1e6, "shifts the palette, in cycles"},
    {"edges", &Style::edges, 0, 100, "width of the dark outline of the set; 0 for none"},
    {"light", &Style::light, 0, 1, "strength of the slope lighting; 0 for flat colour"},
    {"light-angle", &Style::light_angle, -360, 360,
     "where the light comes from, in degrees anticlockwise from the right"},
}};

}  // namespace warpbrot
