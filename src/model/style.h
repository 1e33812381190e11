// How a field becomes colour.
#pragma once

#include <optional>
#include <set>

#include "fractal/shading.h"
#include "model/palette.h"

namespace warpbrot {

// What a sample of a view's escaped points is like. Each list holds evenly spaced quantiles of
// coloured_value(), from the least to the greatest, and is empty if too few points escaped.
struct Census {
  std::vector<double> counts = {};
  std::vector<double> nearness = {};  // as the method `distance` has it
  std::vector<double> textures = {};  // of the style's own texture, if it has one

  bool operator==(const Census&) const = default;
};

// A point on a curve that takes the transfer's place. Between two, the curve has the transfer's shape.
struct Knot {
  double value;
  double cycles;

  bool operator==(const Knot&) const = default;
};

struct Style {
  Palette palette = builtin_palettes().front();
  Shading shading = {};
  std::vector<Knot> curve = {};  // none, or at least two by rising value
  // The names of the settings that follow the census; see model/fit.h.
  std::set<std::string, std::less<>> fitted = {};
  std::optional<Census> census = {};

  bool operator==(const Style&) const = default;
};

}  // namespace warpbrot
