// Finds a small copy of the set near a view's centre.
#pragma once

#include <optional>

#include "base/progress.h"
#include "deep/resources.h"
#include "model/view.h"

namespace warpbrot::deep {

struct Minibrot {
  std::uint64_t period;
  Decimal size;  // its scale beside the whole set
  View view;     // on its nucleus, about four sizes high, with a limit to suit
};

// Throws InputError unless the finder works for it.
void require_minibrots(Formula formula);

// The one of lowest period in the view that is smaller than the view; bulbs do not count. Throws Error if
// none is found.
Minibrot find_minibrot(const View& view, Progress& progress, const Resources& resources = {});
// The same, seeking from the centre alone, which gives up much sooner.
std::optional<Minibrot> minibrot_near_centre(const View& view, Progress& progress,
                                             const Resources& resources);

}  // namespace warpbrot::deep
