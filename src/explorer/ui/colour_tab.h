// The side panel's colours: swatches, the gradient editor, and the style's settings.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "explorer/ui/commands.h"
#include "explorer/ui/controls.h"

namespace warpbrot::explorer {

class ColourTab {
 public:
  void build(Desk desk, Controls& controls);

 private:
  using Strips = std::vector<std::pair<Palette, std::shared_ptr<const Image>>>;

  void swatches(Desk desk);
  void gradient(Session& session);
  void stop_controls(Session& session);
  std::shared_ptr<const Image> strip_of(const Palette& palette);

  Slider speed_;
  Strips strips_;
  Strips last_frames_strips_;
  std::size_t stop_ = 0;
  float grip_ = 0;  // from the dragged stop to the pointer
};

// Chooses the swatch that is so many further on.
void step_palette(Session& session, int steps);

}  // namespace warpbrot::explorer
