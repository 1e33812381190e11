// All that decides a picture's pixels.
#pragma once

#include <optional>

#include "model/precision.h"
#include "model/style.h"
#include "model/view.h"

namespace warpbrot {

struct Recipe {
  View view;
  Style style;
  int samples = 1;
  std::optional<Precision> precision;  // empty means auto
  bool adaptive = false;  // pixels take as many samples as they need to look like `samples` uniform ones

  bool operator==(const Recipe&) const = default;
};

}  // namespace warpbrot
