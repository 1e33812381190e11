// ImGui's input back end for SDL, whose names differ between releases.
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

namespace warpbrot::explorer {

inline void start_imgui_input(SDL_Window* window, [[maybe_unused]] SDL_Renderer* renderer) {
#if IMGUI_VERSION_NUM < 18700
  ImGui_ImplSDL2_InitForSDLRenderer(window);
#else
  ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
#endif
}

// Old releases ask SDL where the pointer is, and so would miss a replay's events.
inline void begin_imgui_frame([[maybe_unused]] ImVec2 pointer, [[maybe_unused]] bool left_down) {
  ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
  ImGui::GetIO().MousePos = pointer;
  ImGui::GetIO().MouseDown[0] |= left_down;
#endif
  ImGui::NewFrame();
}

}  // namespace warpbrot::explorer
