// Fonts, colours and sizes. ImGui works in pixels here, so text is sharp at any scale; sizes in the code are
// points, which dp() turns into pixels.
#pragma once

#include <imgui.h>

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/stopwatch.h"
#include "explorer/ui/fonts.h"
#include "model/image.h"

namespace warpbrot::explorer {

namespace points {
constexpr float menu_bar = 28;
constexpr float status_line = 26;
constexpr float side_panel = 352;
constexpr float tabs = 32;
constexpr float control = 24;  // the height of one
constexpr float label = 104;   // the column before it
}  // namespace points

namespace ink {
constexpr ImU32 accent = IM_COL32(255, 184, 77, 255);
constexpr ImU32 fault = IM_COL32(255, 112, 102, 255);
constexpr ImU32 faint = IM_COL32(158, 164, 178, 255);
constexpr ImU32 bar = IM_COL32(20, 22, 27, 255);
constexpr ImU32 panel = IM_COL32(29, 32, 39, 255);
constexpr ImU32 well = IM_COL32(44, 48, 59, 255);
}  // namespace ink

// What all widgets share. It lives in ImGui's context.
struct Theme {
  float scale = 1;
  Fonts fonts;
  // It lasts for as long as each frame asks for it.
  std::function<ImTextureID(const std::shared_ptr<const Image>&)> texture_of;

  std::string hovered;                // the control that the pointer rests on
  std::optional<Stopwatch> hovering;  // empty once it has been used, and so needs no tooltip
  bool is_hovered = false;
  bool awaits_tooltip = false;

  bool escaped = false;      // the key was pressed for this frame
  ImGuiID faulty_field = 0;  // whose reason is shown

  std::string sought;  // by a replay, which is told the control's middle
  std::optional<ImVec2> found;
};

inline Theme& theme() {
  return *static_cast<Theme*>(ImGui::GetIO().UserData);
}

inline float dp(float length) {
  return std::round(length * theme().scale);
}

// Between two frames. The fonts' atlas must then be uploaded again.
void apply_theme(float scale);

}  // namespace warpbrot::explorer
