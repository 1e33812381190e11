// SDL's events, as gestures and commands.
#pragma once

#include <imgui.h>

#include <span>

#include "explorer/panels.h"
#include "explorer/window.h"

namespace warpbrot::explorer {

class Input {
 public:
  Input(Session& session, Panels& panels, Window& window)
      : session_(session), panels_(panels), window_(window) {}

  void handle(const SDL_Event& event);

  ImVec2 pointer{-1, -1};
  bool left_down = false;

 private:
  void press(const SDL_KeyboardEvent& key);
  void move_pointer(int x, int y);

  Session& session_;
  Panels& panels_;
  Window& window_;
  Modifiers modifiers_;
};

}  // namespace warpbrot::explorer
