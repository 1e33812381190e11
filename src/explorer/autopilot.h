// Steers an endless zoom towards detail, by the counts and distances of a frame's scan and not by its
// colours.
#pragma once

#include <optional>

#include "explorer/painter.h"

namespace warpbrot::explorer {

class Autopilot {
 public:
  // The position in `now`, from its top left corner, to zoom in about. Empty means that there is nothing to
  // see here, and to zoom out. Call it once for each frame shown. A new dive needs a new Autopilot.
  std::optional<PixelOffset> aim(const Frame& frame, const View& now);

 private:
  void choose_target();

  std::shared_ptr<const Scan> scan_;
  std::optional<PixelOffset> target_;  // in the scan's view
  std::optional<PixelOffset> aim_;
  std::optional<double> backs_out_to_;  // a log2 of the spacing
  unsigned dead_ends_ = 0;
};

}  // namespace warpbrot::explorer
