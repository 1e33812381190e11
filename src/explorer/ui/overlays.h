// What lies over the picture: marks in its own pixels, messages, and small windows.
#pragma once

#include <imgui.h>

#include "explorer/ui/commands.h"

namespace warpbrot::explorer {

class Overlays {
 public:
  explicit Overlays(Desk desk);

  // Round the box between two corners, and seen on any colour.
  void frame(PixelOffset low, PixelOffset high, ImU32 colour) const;
  // Dims what an export of this shape leaves out.
  void crop(Size size) const;
  void orbit(PixelOffset pointer) const;
  void sight(PixelOffset pointer) const;
  void zoom_box() const;

  void welcome() const;
  void errands_and_messages() const;
  void keys(bool& shown) const;
  void profile() const;
  void question_about_quitting() const;

 private:
  [[nodiscard]] ImVec2 on_screen(PixelOffset pixel) const;
  void fill(PixelOffset low, PixelOffset high, ImU32 colour) const;

  Session& session_;
  SDL_Rect area_;
};

}  // namespace warpbrot::explorer
