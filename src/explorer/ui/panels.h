// All that ImGui draws: the menu bar, the side panel, the status line, and what lies over the picture.
#pragma once

#include <optional>

#include "explorer/ui/colour_tab.h"
#include "explorer/ui/dialogs.h"
#include "explorer/ui/export_tab.h"
#include "explorer/ui/lens_tab.h"
#include "explorer/ui/place_tab.h"

namespace warpbrot::explorer {

enum class Tab { place, colour, exports, lens, engine };

class Panels {
 public:
  // Between ImGui's NewFrame and Render.
  void build(Desk desk, double frame_ms);
  // Whether this pixel of the window belongs to a panel.
  [[nodiscard]] bool cover(ImVec2 pixel) const;
  // In the picture's pixels. Empty if it is elsewhere.
  [[nodiscard]] std::optional<PixelOffset> pointer_on_picture(Desk desk) const;

  void open_tab(Desk desk, Tab tab);
  // Closes the topmost thing that is open.
  void escape(Desk desk);

  Dialogs dialogs;
  bool keys_shown = false;
  ImVec2 pointer{-1, -1};  // in the window's pixels

 private:
  void side_panel(Desk desk, double frame_ms);
  void engine_tab(Session& session, double frame_ms);

  Tab tab_ = Tab::place;  // the lens's covers it while the lens is on
  bool is_welcomed_ = false;
  bool scrolls_ = false;
  Controls controls_;
  PlaceTab place_;
  ColourTab colour_;
  ExportTab export_;
  LensTab lens_;
};

}  // namespace warpbrot::explorer
