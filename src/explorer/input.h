// SDL's events, as gestures and commands.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "explorer/imgui_input.h"
#include "explorer/ui/commands.h"

namespace warpbrot::explorer {

class Input {
 public:
  // A replay's positions start at the picture's corner, whether or not there is a menu bar above it.
  Input(Desk desk, bool is_replayed) : desk_(desk), is_replayed_(is_replayed) {}

  // Once a frame, from SDL's queue. `notice` hears of each.
  void take_events(const std::function<void(const SDL_Event&)>& notice);
  void handle(SDL_Event event);
  // ImGui sees one state for each frame, so a click or a key that it needs holds back the events behind it.
  [[nodiscard]] bool is_ready() const { return frames_to_hold_ == 0; }
  [[nodiscard]] bool has_backlog() const {
    return !is_ready() && (held_ || SDL_HasEvents(SDL_KEYDOWN, SDL_MOUSEWHEEL) == SDL_TRUE);
  }
  void begin_frame();

 private:
  void take_button(const SDL_MouseButtonEvent& event);
  void take_key(const SDL_KeyboardEvent& key);
  void move_pointer(int x, int y);
  void hold(int frames) { frames_to_hold_ = std::max(frames_to_hold_, frames); }

  Desk desk_;
  bool is_replayed_;
  Hands hands_;
  std::optional<SDL_Event> held_;
  int frames_to_hold_ = 0;
  bool is_dragging_a_control_ = false;
  bool drops_text_ = false;  // of the key that ran a command, which may have opened a field
};

}  // namespace warpbrot::explorer
