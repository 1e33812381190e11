// A style, made ready for shading.
#pragma once

#include <vector>

#include "model/style.h"
#include "model/view.h"

namespace warpbrot {

// Owns the table that its shaders point to.
class Colours {
 public:
  explicit Colours(const Style& style);

  [[nodiscard]] Shader shader(const View& view) const;
  // Over so many cycles, the palette's mean is its colour half way: a twentieth, unless it has close keys or
  // a hard edge. It takes a millisecond, so a shader has 0 until it is given this.
  [[nodiscard]] double calm_cycles() const;

 private:
  Shading shading_;
  std::vector<float> planes_;
  BentLine curve_;
};

}  // namespace warpbrot
