// Finds a small copy of the set in a view, and the places on the way to it.
#pragma once

#include <optional>

#include "base/progress.h"
#include "deep/resources.h"
#include "model/geometry.h"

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
// The one of lowest period in a small disc round `pointer`, or else in ever wider ones, and at last in the
// whole view. `pointer` is from the top left corner.
Minibrot find_minibrot_at(const View& view, PixelOffset pointer, Progress& progress,
                          const Resources& resources = {});

// On the nucleus, with this share of the doublings from `from` to the minibrot done. In power 2, the shapes
// of `from` then show twice round the centre at a half, and four times at three quarters.
View part_of_the_way(const View& from, const Minibrot& minibrot, double share_of_depth);

}  // namespace warpbrot::deep
