// The ImGui panels over the picture.
#pragma once

#include <array>

#include "explorer/session.h"

namespace warpbrot::explorer {

class Panels {
 public:
  // Between ImGui's NewFrame and Render. `scale` is the window's.
  void build(Session& session, double scale, double frame_ms);
  // Whether the pointer, in its own units, belongs to a panel.
  [[nodiscard]] bool cover(float x, float y) const;

  static void copy_command(Session& session);

  bool shown = true;
  bool keys_shown = false;

 private:
  void places(Session& session);
  void exports(Session& session);
  void keys();

  std::array<char, 80> bookmark_name_{};
  std::array<int, 2> export_size_{4000, 4000};
  int export_samples_ = 4;
};

// In lens_panel.cpp.
void lens_panel(Session& session);
void lane_tooltip(const Session& session, double scale);

}  // namespace warpbrot::explorer
