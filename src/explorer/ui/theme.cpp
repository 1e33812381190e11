#include "explorer/ui/theme.h"

#include <initializer_list>

namespace warpbrot::explorer {
namespace {

void choose_colours(ImGuiStyle& style) {
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  // Surfaces are opaque, which a software renderer draws fastest.
  paint(IM_COL32(232, 234, 240, 255), {ImGuiCol_Text});
  paint(ink::faint, {ImGuiCol_TextDisabled});
  paint(ink::panel, {ImGuiCol_WindowBg});
  paint(IM_COL32(35, 38, 47, 255), {ImGuiCol_PopupBg});
  paint(ink::bar, {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
  paint(ink::well, {ImGuiCol_FrameBg});
  paint(IM_COL32(56, 62, 77, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Button,
                                    ImGuiCol_Header, ImGuiCol_Separator});
  paint(IM_COL32(74, 82, 102, 255),
        {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  paint(IM_COL32(92, 102, 127, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                                      ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(IM_COL32(150, 108, 46, 255), {ImGuiCol_PlotHistogram});
  paint(IM_COL32_BLACK_TRANS,
        {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg});
  paint(ink::accent, {ImGuiCol_CheckMark});
  paint(IM_COL32(255, 184, 77, 90), {ImGuiCol_TextSelectedBg});
  paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale) {
  theme().scale = scale;
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  const float font_size = theme().fonts.load(scale);
#if IMGUI_VERSION_NUM >= 19200
  style._NextFrameFontSizeBase = font_size;  // or the last font's size would stay
#endif

  choose_colours(style);
  style.WindowPadding = {dp(12), dp(10)};
  // Controls have one height whatever the font, so the layout is the same on every system.
  style.FramePadding = {dp(7), (dp(points::control) - font_size) / 2};
  style.ItemSpacing = {dp(6), dp(5)};
  style.ItemInnerSpacing = {dp(6), dp(4)};
  style.CellPadding = {dp(6), dp(2)};
  style.ScrollbarSize = dp(10);
  style.GrabMinSize = dp(4);
  style.WindowMinSize = {1, 1};
  style.ScrollbarRounding = 0;
  style.AntiAliasedLinesUseTex = false;
}

}  // namespace warpbrot::explorer
