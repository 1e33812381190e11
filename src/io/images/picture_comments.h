#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/view.h"

namespace warpbrot {

// What a JPEG or a TIFF says about itself.
struct PictureComments {
  std::optional<Size> size;  // empty if it is outside the limits
  std::vector<std::string> texts;
  std::string damage;  // empty if all was read

  void set_size(std::uint32_t width, std::uint32_t height) {
    if (width > 0 && height > 0 && width <= limits::side && height <= limits::side)
      size = Size{static_cast<int>(width), static_cast<int>(height)};
  }
};

}  // namespace warpbrot
