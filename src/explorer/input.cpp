#include "explorer/input.h"

#include <memory>
#include <optional>
#include <utility>

#include "explorer/session.h"
#include "explorer/ui/panels.h"
#include "explorer/window.h"

namespace warpbrot::explorer {
namespace {

using SdlText = std::unique_ptr<char, void (*)(void*)>;

// Until a menu or a dialog has been laid out, and its field has the keys.
constexpr int frames_to_open = 3;

std::optional<Button> button_of(const SDL_MouseButtonEvent& event) {
  if (event.button == SDL_BUTTON_LEFT) return Button::left;
  if (event.button == SDL_BUTTON_MIDDLE) return Button::middle;
  return event.button == SDL_BUTTON_RIGHT ? std::optional(Button::right) : std::nullopt;
}

}  // namespace

void Input::begin_frame() {
  frames_to_hold_ = std::max(0, frames_to_hold_ - 1);
  desk_.panels.pointer = hands_.pointer;
  begin_imgui_frame(hands_, desk_.window.pixels());
}

void Input::move_pointer(int x, int y) {
  const SDL_Rect area = desk_.window.picture_area();
  const double scale = desk_.window.scale();
  const double below_menu = is_replayed_ ? y * scale : y * scale - area.y;
  desk_.panels.pointer =
      hands_.pointer = {static_cast<float>(x * scale), static_cast<float>(below_menu + area.y)};
  desk_.session.gestures.point_at(x, below_menu / scale);
}

void Input::take_button(const SDL_MouseButtonEvent& event) {
  const std::optional<Button> button = button_of(event);
  if (!button) return;
  const bool down = event.type == SDL_MOUSEBUTTONDOWN;
  if (button == Button::left) hands_.left_down = down;
  if (button == Button::right) hands_.right_down = down;
  const bool is_on_picture = desk_.panels.pointer_on_picture(desk_).has_value();
  if (!down) desk_.session.gestures.release(*button);
  if (down && is_on_picture) desk_.session.gestures.press(*button, hands_.modifiers);
  if (down) is_dragging_a_control_ = !is_on_picture;
  if (is_dragging_a_control_ || ImGui::GetIO().WantTextInput) hold(down ? 1 : frames_to_open);
  if (!down) is_dragging_a_control_ = false;
}

void Input::take_key(const SDL_KeyboardEvent& key) {
  const SDL_Keycode symbol = key.keysym.sym;
  const bool down = key.type == SDL_KEYDOWN;
  const bool is_in_dialog = desk_.panels.dialogs.is_open(desk_.session);
  hands_.modifiers = {(key.keysym.mod & KMOD_SHIFT) != 0, (key.keysym.mod & KMOD_CTRL) != 0};
  drops_text_ = false;
  if (down && symbol == SDLK_ESCAPE) {
    if (key.repeat == 0) desk_.panels.escape(desk_);
    if (is_in_dialog || ImGui::GetIO().WantTextInput) hold(frames_to_open);
  } else if (is_in_dialog || ImGui::GetIO().WantTextInput) {
    const bool is_text = symbol >= ' ' && symbol < SDLK_DELETE && !hands_.modifiers.control;
    const bool ends_field = symbol == SDLK_RETURN || symbol == SDLK_KP_ENTER || symbol == SDLK_TAB;
    const bool is_modifier =
        key.keysym.scancode >= SDL_SCANCODE_LCTRL && key.keysym.scancode <= SDL_SCANCODE_RGUI;
    // Under a layout that is not Latin, SDL sends the letter of Ctrl+V as text too.
    drops_text_ = hands_.modifiers.control;
    if (!is_text && !is_modifier) hold(down && ends_field ? frames_to_open : 1);
  } else if (const Command* const command = down ? command_for(symbol, hands_.modifiers) : nullptr) {
    if (key.repeat != 0 && !command->repeats) return;
    command->run({desk_.session, desk_.panels, desk_.window, true, key.repeat != 0});
    drops_text_ = true;
    if (desk_.panels.dialogs.is_open(desk_.session)) hold(frames_to_open);
  }
}

void Input::handle(SDL_Event event) {
  Session& session = desk_.session;
  switch (event.type) {
    case SDL_QUIT:
      desk_.panels.dialogs.close_all(session);
      session.ask_to_quit();
      break;
    case SDL_MOUSEMOTION:
      return move_pointer(event.motion.x, event.motion.y);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      // A control must see where a quick drag has ended before it is let go.
      if (const ImVec2 seen = ImGui::GetIO().MousePos;
          event.type == SDL_MOUSEBUTTONUP && is_dragging_a_control_ &&
          (seen.x != hands_.pointer.x || seen.y != hands_.pointer.y)) {
        held_ = event;
        return hold(1);
      }
      move_pointer(event.button.x, event.button.y);
      take_button(event.button);
      break;
    case SDL_MOUSEWHEEL:
      if (desk_.panels.pointer_on_picture(desk_) || hands_.pointer.x < 0)
        session.gestures.wheel(event.wheel.preciseY *
                               (event.wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1.0 : 1.0));
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      event.key.keysym.sym = latin_key(event.key.keysym);
      take_key(event.key);
      break;
    case SDL_TEXTINPUT:
      if (drops_text_) return;
      break;
    case SDL_DROPFILE:
      return session.open_file(SdlText(event.drop.file, SDL_free).get());
    case SDL_DROPTEXT:
      return session.paste(SdlText(event.drop.file, SDL_free).get());
    case SDL_RENDER_DEVICE_RESET:
      return desk_.window.redraw_all();
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !hands_.left_down && !is_replayed_)
        hands_.pointer = {-1, -1};
      // The release of a held button would go to another window.
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
        session.gestures.stop();
        hands_ = {hands_.pointer, false, false, {}};
      }
      break;
    default:
      break;
  }
  ImGui_ImplSDL2_ProcessEvent(&event);
}

void Input::take_events(const std::function<void(const SDL_Event&)>& notice) {
  if (is_ready() && held_) handle(*std::exchange(held_, std::nullopt));
  // SDL_PollEvent would stop at a mark that the last wait left in the queue, and what follows would be a
  // frame late.
  SDL_PumpEvents();
  for (SDL_Event event;
       is_ready() && SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
    notice(event);
    handle(event);
  }
}

}  // namespace warpbrot::explorer
