// The side panel's first tab: coordinates, ways to travel, the formula, bookmarks and scenes.
#pragma once

#include <vector>

#include "explorer/ui/commands.h"
#include "explorer/ui/controls.h"

namespace warpbrot::explorer {

class PlaceTab {
 public:
  void build(Desk desk, Controls& controls);

 private:
  void bookmarks(Desk desk);

  Entry new_name_;
  std::vector<TextField> names_;
};

}  // namespace warpbrot::explorer
