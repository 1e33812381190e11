// Where the first release read another program's file otherwise. Work that it began is known by that view,
// and is finished so.
#pragma once

#include <optional>

#include "model/recipe.h"

namespace warpbrot {

struct ReleasedReading {
  std::optional<double> escape_radius = {};
  std::optional<std::uint64_t> iterations = {};
  std::optional<double> rotation = {};
  std::optional<bool> flip = {};

  [[nodiscard]] Recipe laid_over(Recipe recipe) const {
    View& view = recipe.view;
    view.escape_radius = escape_radius.value_or(view.escape_radius);
    view.iterations = iterations.value_or(view.iterations);
    view.rotation = rotation.value_or(view.rotation);
    view.flip = flip.value_or(view.flip);
    return recipe;
  }
};

}  // namespace warpbrot
