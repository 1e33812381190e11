// The one table of what the user can ask for. The menus, the keys and the list of keys are made from it.
#pragma once

#include <SDL.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/gestures.h"

namespace warpbrot::explorer {

class Panels;
class Session;
class Window;

struct Desk {
  Session& session;
  Panels& panels;
  Window& window;
  // Of the key that asked, if one did.
  bool by_key = false;
  bool is_repeat = false;
};

struct Shortcut {
  SDL_Keycode key;
  Modifiers modifiers = {};
};

struct Command {
  std::string_view menu;  // empty if it has only a key
  const char* name;
  std::vector<Shortcut> shortcuts;  // the first is shown
  std::string_view tip;
  std::function<void(Desk)> run;
  std::function<bool(Desk)> is_on = {};
  std::function<bool(Desk)> is_possible = {};
  bool repeats = false;       // while its key is held
  bool starts_group = false;  // in its menu

  // "Ctrl+O", or empty.
  [[nodiscard]] std::string key_text() const;
};

const std::vector<Command>& commands();

// Null if the key has none. A modifier that makes no other command of it is ignored.
const Command* command_for(SDL_Keycode key, Modifiers modifiers);

// A button that runs the command of this name, and is lit while that is on.
void command_button(Desk desk, std::string_view name, const char* label, float width);

// What a key counts as. If the layout puts no Latin letter or digit there, it is that of a US keyboard.
SDL_Keycode latin_key(const SDL_Keysym& key);

}  // namespace warpbrot::explorer
