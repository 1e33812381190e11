// A style, made ready for shading.
#pragma once

#include <vector>

#include "colour/gradient.h"
#include "model/style.h"

namespace warpbrot {

// Owns the table that its shaders point to.
class Colours {
 public:
  explicit Colours(const Style& style) : shading_(style.shading), planes_(palette_planes(style.palette)) {}

  [[nodiscard]] Shader shader(std::uint64_t limit) const { return {shading_, planes_.data(), limit}; }

 private:
  Shading shading_;
  std::vector<float> planes_;
};

}  // namespace warpbrot
