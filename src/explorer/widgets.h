// Small helpers over ImGui.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

namespace warpbrot::explorer {

// Never read as a format, since it may be a user's.
inline void show(std::string_view text) {
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

inline void show_wrapped(std::string_view text, float width = 0) {
  ImGui::PushTextWrapPos(width);
  show(text);
  ImGui::PopTextWrapPos();
}

inline void show_fact(const char* label, std::string_view value) {
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine(7 * ImGui::GetFontSize());
  show_wrapped(value);
}

// A drop-down list. `items` calls its argument with each name, and learns whether that one was picked.
template <typename Items>
void choose(const char* label, std::string_view current, Items items) {
  if (!ImGui::BeginCombo(label, std::string(current).c_str(), ImGuiComboFlags_HeightLarge)) return;
  items([&](std::string_view name) { return ImGui::Selectable(std::string(name).c_str(), name == current); });
  ImGui::EndCombo();
}

}  // namespace warpbrot::explorer
