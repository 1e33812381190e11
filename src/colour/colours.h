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

 private:
  Shading shading_;
  std::vector<float> planes_;
  BentLine curve_;
};

}  // namespace warpbrot
