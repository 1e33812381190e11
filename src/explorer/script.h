// A replay's script, as docs/explorer.md describes it.
#pragma once

#include <SDL.h>

#include <string>
#include <vector>

#include "model/view.h"

namespace warpbrot::explorer {

struct Step {
  enum class Kind {
    events,
    wait,
    fly,
    sharp,
    settle,
    measure,
    resize,
    drop,
    clipboard,
    screenshot,
    random,
    point,
    type
  };

  Kind kind;
  std::vector<SDL_Event> events = {};  // after pointing, if it does
  std::string text = {};
  double amount = 0;  // seconds, or a number of events
  Size size = {};
  View target = {};
};

// Throws InputError, with the line.
std::vector<Step> read_script(const std::string& path);

SDL_Event motion_event(double x, double y);
SDL_Event button_event(Uint8 button, bool down);  // at the pointer, once the replay has filled that in
SDL_Event wheel_event(double notches);
SDL_Event key_event(SDL_Keycode key, Uint16 modifiers, bool down);

}  // namespace warpbrot::explorer
