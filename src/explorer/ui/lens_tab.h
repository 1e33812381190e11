// The lens's controls and figures, the lanes of the warp under the pointer, and the kernel's source.
#pragma once

#include <optional>

#include "explorer/session.h"
#include "explorer/ui/commands.h"

namespace warpbrot::explorer {

class LensTab {
 public:
  // Marks the warp under the pointer. While the panels are hidden, its lanes are shown beside it.
  void follow(Desk desk, std::optional<PixelOffset> pointer);
  void build(Session& session);

 private:
  void lanes(const Session& session, float width) const;
  void source(const Session& session);

  std::optional<PixelOffset> pixel_;  // the last that the pointer was on
};

}  // namespace warpbrot::explorer
