// How a field becomes colour.
#pragma once

#include <array>
#include <string_view>

#include "fractal/shade.h"
#include "model/palette.h"

namespace warpbrot {

struct Style {
  Palette palette = builtin_palettes().front();
  Shading shading;

  bool operator==(const Style&) const = default;
};

// The style's numbers by name, so that flags, files and sliders agree on them.
struct StyleSetting {
  std::string_view name;
  double Shading::*member;
  double low;
  double high;
  std::string_view meaning;
};

constexpr std::array<StyleSetting, 5> style_settings{{
    {"density", &Shading::density, 1e-6, 1e6, "how quickly the palette repeats"},
    {"offset", &Shading::offset, -1e6, 1e6, "shifts the palette, in cycles"},
    {"edges", &Shading::edges, 0, 100, "width of the dark outline of the set; 0 for none"},
    {"light", &Shading::light, 0, 1, "strength of the slope lighting; 0 for flat colour"},
    {"light-angle", &Shading::light_angle, -360, 360,
     "where the light comes from, in degrees anticlockwise from the right"},
}};

}  // namespace warpbrot
