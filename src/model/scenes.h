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
  Family family = Family::mandelbrot;
  int power = 2;
  std::string_view julia_re = {};
  std::string_view julia_im = {};
  bool flip = false;

  [[nodiscard]] View view() const;
};

std::span<const Scene> scenes();

// With the centre and the zoom that show all of its set. For the classic formula, those are `home`'s.
View at_first_view(View view);

}  // namespace warpbrot
