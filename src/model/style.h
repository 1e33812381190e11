// How a field becomes colour.
#pragma once

#include "fractal/shade.h"
#include "model/palette.h"

namespace warpbrot {

struct Style {
  Palette palette = builtin_palettes().front();
  Shading shading;

  bool operator==(const Style&) const = default;
};

}  // namespace warpbrot
