// Places that have names.
#pragma once

#include <span>
#include <string_view>

#include "model/view.h"

namespace warpbrot {

struct Scene {
  std::string_view name;
  std::string_view re;
  std::string_view im;
  std::string_view zoom;
  std::uint64_t iterations;

  [[nodiscard]] View view() const {
    return {.re = Decimal(re), .im = Decimal(im), .zoom = Decimal(zoom), .iterations = iterations};
  }
};

std::span<const Scene> scenes();

}  // namespace warpbrot
