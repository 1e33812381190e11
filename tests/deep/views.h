#pragma once

#include <algorithm>

#include "deep/big_orbit.h"
#include "deep/minibrot.h"

namespace warpbrot::test {

inline View at(std::string_view re, std::string_view im, std::string_view zoom, std::uint64_t limit) {
  return {.re = Decimal(re),
          .im = Decimal(im),
          .zoom = Decimal(zoom),
          .width = 21,
          .height = 14,
          .iterations = limit};
}

inline View minibrot_of(const View& view) {
  Progress progress;
  return deep::find_minibrot(view, progress).view;
}

inline bool same_values(std::span<const deep::FloatExp64> a, std::span<const deep::FloatExp64> b) {
  return std::ranges::equal(a, b, [](deep::FloatExp64 x, deep::FloatExp64 y) { return identical(x, y); });
}

}  // namespace warpbrot::test
