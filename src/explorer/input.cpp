#include "explorer/input.h"

#include <optional>

#include "explorer/imgui_input.h"

namespace warpbrot::explorer {
namespace {

using SdlText = std::unique_ptr<char, void (*)(void*)>;

std::optional<Button> button_of(const SDL_MouseButtonEvent& event) {
  if (event.button == SDL_BUTTON_LEFT) return Button::left;
  if (event.button == SDL_BUTTON_MIDDLE) return Button::middle;
  return event.button == SDL_BUTTON_RIGHT ? std::optional(Button::right) : std::nullopt;
}

}  // namespace

void Input::move_pointer(int x, int y) {
  pointer = {static_cast<float>(x), static_cast<float>(y)};
  session_.gestures.point_at(x, y);
}

void Input::handle(const SDL_Event& event) {
  ImGui_ImplSDL2_ProcessEvent(&event);
  Gestures& gestures = session_.gestures;
  switch (event.type) {
    case SDL_QUIT:
      session_.ask_to_quit();
      break;
    case SDL_MOUSEMOTION:
      move_pointer(event.motion.x, event.motion.y);
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      move_pointer(event.button.x, event.button.y);
      if (const auto button = button_of(event.button)) {
        const bool down = event.type == SDL_MOUSEBUTTONDOWN;
        if (button == Button::left) left_down = down;
        if (!down) gestures.release(*button);
        if (down && !panels_.cover(pointer.x, pointer.y)) gestures.press(*button, modifiers_);
      }
      break;
    case SDL_MOUSEWHEEL:
      if (!panels_.cover(pointer.x, pointer.y))
        gestures.wheel(event.wheel.preciseY * (event.wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1.0 : 1.0));
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      modifiers_ = {(event.key.keysym.mod & KMOD_SHIFT) != 0, (event.key.keysym.mod & KMOD_CTRL) != 0};
      if (event.type == SDL_KEYDOWN && !ImGui::GetIO().WantTextInput) press(event.key);
      break;
    case SDL_DROPFILE:
      session_.open_file(SdlText(event.drop.file, SDL_free).get());
      break;
    case SDL_DROPTEXT:
      session_.paste(SdlText(event.drop.file, SDL_free).get());
      break;
    case SDL_WINDOWEVENT:
      // The release of a held button would go to another window.
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) gestures.stop();
      break;
    default:
      break;
  }
}

void Input::press(const SDL_KeyboardEvent& key) {
  Navigator& navigator = session_.navigator;
  const double step = navigator.view().height / 16.0;
  const auto rotate = [&](double degrees) {
    if (key.repeat == 0) navigator.checkpoint();
    navigator.rotate(degrees);
  };
  const auto scale_limit = [&](double factor) {
    session_.follow_limit = false;
    const double wanted = static_cast<double>(navigator.view().iterations) * factor;
    navigator.set_iterations(
        std::clamp<std::uint64_t>(static_cast<std::uint64_t>(wanted), 1, limits::iterations));
  };

  // These repeat while they are held.
  switch (key.keysym.sym) {
    case SDLK_LEFT:
      return session_.gestures.glide(0, {step, 0});
    case SDLK_RIGHT:
      return session_.gestures.glide(0, {-step, 0});
    case SDLK_UP:
      return session_.gestures.glide(0, {0, step});
    case SDLK_DOWN:
      return session_.gestures.glide(0, {0, -step});
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS:
      return session_.gestures.glide(key.repeat == 0 ? 1 : 0.125);
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
      return session_.gestures.glide(key.repeat == 0 ? -1 : -0.125);
    case SDLK_r:
      return rotate(modifiers_.shift ? -5 : 5);
    case SDLK_z:
      return modifiers_.shift ? session_.redo() : session_.undo();
    case SDLK_BACKSPACE:
      return session_.undo();
    case SDLK_y:
      return session_.redo();
    default:
      break;
  }
  if (key.repeat != 0) return;
  switch (key.keysym.sym) {
    case SDLK_HOME:
    case SDLK_0:
      return session_.go_home();
    case SDLK_i:
      return scale_limit(modifiers_.shift ? 0.5 : 2);
    case SDLK_a:
      session_.follow_limit = true;
      break;
    case SDLK_f:
    case SDLK_F11:
      return window_.toggle_full_screen();
    case SDLK_m:
      return session_.go_to_minibrot();
    case SDLK_j:
      return session_.toggle_julia();
    case SDLK_b:
      return session_.add_bookmark({});
    case SDLK_s:
      return session_.save();
    case SDLK_c:
      return Panels::copy_command(session_);
    case SDLK_v:
      return session_.paste(SdlText(SDL_GetClipboardText(), SDL_free).get());
    case SDLK_d:
      session_.lens_on = !session_.lens_on;
      break;
    case SDLK_p:
      panels_.shown = !panels_.shown;
      break;
    case SDLK_h:
    case SDLK_F1:
      panels_.keys_shown = !panels_.keys_shown;
      break;
    case SDLK_ESCAPE:
      panels_.keys_shown = false;
      session_.hide_julia_inset();
      session_.stay();
      return session_.gestures.stop();
    case SDLK_q:
      session_.ask_to_quit();
      break;
    default:
      break;
  }
}

}  // namespace warpbrot::explorer
