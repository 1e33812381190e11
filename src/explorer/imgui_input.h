// ImGui's input back end for SDL, whose names and ways differ between releases.
#pragma once

#include <SDL.h>
#include <imgui.h>

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

#include "explorer/gestures.h"
#include "model/view.h"

namespace warpbrot::explorer {

inline void start_imgui_input(SDL_Window* window, [[maybe_unused]] SDL_Renderer* renderer) {
#if IMGUI_VERSION_NUM < 18700
  ImGui_ImplSDL2_InitForSDLRenderer(window);
#else
  ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // Input does that, for every release
#endif
}

// As the events so far have left them.
struct Hands {
  ImVec2 pointer{-1, -1};  // in the window's pixels
  bool left_down = false;
  bool right_down = false;
  Modifiers modifiers;
};

// The back end counts in the desktop's units, and asks SDL for a state that knows nothing of a replay's
// events and may be ahead of the queue.
inline void begin_imgui_frame(const Hands& hands, Size pixels) {
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(pixels.width), static_cast<float>(pixels.height)};
  io.DisplayFramebufferScale = {1, 1};
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = hands.pointer;
  io.MouseDown[ImGuiMouseButton_Left] = hands.left_down;
  io.MouseDown[ImGuiMouseButton_Right] = hands.right_down;
  io.KeyCtrl = hands.modifiers.control;
  io.KeyShift = hands.modifiers.shift;
#else
  io.AddMousePosEvent(hands.pointer.x, hands.pointer.y);
#endif
  ImGui::NewFrame();
}

}  // namespace warpbrot::explorer
