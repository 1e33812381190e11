// A style, made ready for shading.
#pragma once

#include <vector>

#include "fractal/shade.h"
#include "model/style.h"

namespace warpbrot {

// Owns the table that its shaders point to.
class Colours {
 public:
  explicit Colours(const Style& style);

  [[nodiscard]] Shader shader(std::uint64_t limit) const;

 private:
  Style style_;
  std::vector<float> planes_;
};

}  // namespace warpbrot
