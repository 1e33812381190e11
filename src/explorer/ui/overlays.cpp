#include "explorer/ui/overlays.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "explorer/orbit_trace.h"
#include "explorer/session.h"
#include "explorer/ui/widgets.h"
#include "explorer/window.h"

namespace warpbrot::explorer {
namespace {

constexpr ImGuiWindowFlags card = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                                  ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

using KeyRow = std::array<std::string, 2>;

const std::array<KeyRow, 7>& mouse_rows() {
  static const std::array<KeyRow, 7> rows{{{"Wheel", "Zoom at the pointer"},
                                           {"Hold left, right", "Dive in, back out"},
                                           {"Drag, arrows", "Move"},
                                           {"Shift + drag", "Zoom to a box"},
                                           {"Ctrl + drag", "Rotate"},
                                           {"Drop a file", "Open a place or palette"},
                                           {"Esc", "Close or stop"}}};
  return rows;
}

void key_row(const KeyRow& row, float column) {
  const float left = ImGui::GetCursorPosX();
  show(row[0], ink::accent);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + column);
  show(row[1]);
}

void centre_next_window() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, screen);
}

}  // namespace

Overlays::Overlays(Desk desk) : session_(desk.session), area_(desk.window.picture_area()) {}

ImVec2 Overlays::on_screen(PixelOffset pixel) const {
  return {static_cast<float>(area_.x + std::round(pixel.x)),
          static_cast<float>(area_.y + std::round(pixel.y))};
}

void Overlays::fill(PixelOffset low, PixelOffset high, ImU32 colour) const {
  const ImVec2 first = on_screen({std::max(low.x, 0.0), std::max(low.y, 0.0)});
  const ImVec2 last = on_screen({std::min(high.x, 1.0 * area_.w), std::min(high.y, 1.0 * area_.h)});
  if (first.x < last.x && first.y < last.y)
    ImGui::GetBackgroundDrawList()->AddRectFilled(first, last, colour);
}

void Overlays::frame(PixelOffset low, PixelOffset high, ImU32 colour) const {
  for (const auto& [reach, paint] : {std::pair{2 * dp(1), IM_COL32_BLACK}, {dp(1), colour}}) {
    fill({low.x - reach, low.y - reach}, {high.x + reach, low.y}, paint);
    fill({low.x - reach, high.y}, {high.x + reach, high.y + reach}, paint);
    fill({low.x - reach, low.y}, {low.x, high.y}, paint);
    fill({high.x, low.y}, {high.x + reach, high.y}, paint);
  }
}

void Overlays::crop(Size size) const {
  constexpr ImU32 shade = IM_COL32(0, 0, 0, 170);
  const PixelOffset whole{1.0 * area_.w, 1.0 * area_.h};
  const PixelOffset kept = crop_within(session_.navigator.view(), size);
  const PixelOffset low{(whole.x - kept.x) / 2, (whole.y - kept.y) / 2};
  const PixelOffset high{low.x + kept.x, low.y + kept.y};
  fill({0, 0}, {whole.x, low.y}, shade);
  fill({0, high.y}, whole, shade);
  fill({0, low.y}, {low.x, high.y}, shade);
  fill({high.x, low.y}, {whole.x, high.y}, shade);
  frame({low.x + dp(2), low.y + dp(2)}, {high.x - dp(2), high.y - dp(2)}, ink::accent);
}

// A deep view is far smaller than any orbit, which is then drawn in a map of the whole plane.
void Overlays::orbit(PixelOffset pointer) const {
  constexpr int most_steps = 400;
  const View& view = session_.navigator.view();
  const std::vector<Complex<double>> values = orbit_at(view, pointer, most_steps);
  View map = view;
  PixelOffset corner{0, 0};
  if (BigFloat(view.zoom, 64).log2() > 3) {
    const int side = std::max(1, std::min({area_.w, area_.h, static_cast<int>(dp(720))}) / 2);
    map = {.re = Decimal("0"), .zoom = Decimal("1"), .width = side, .height = side, .flip = view.flip};
    const bool is_under_pointer = pointer.x < side + dp(24) && pointer.y < side + dp(24);
    corner = {is_under_pointer ? area_.w - side - dp(12) : dp(12), dp(12)};
    fill(corner, {corner.x + side, corner.y + side}, ink::bar);
    fill({corner.x, corner.y + side / 2.0}, {corner.x + side, corner.y + side / 2.0 + 1}, ink::well);
    fill({corner.x + side / 2.0, corner.y}, {corner.x + side / 2.0 + 1, corner.y + side}, ink::well);
    frame(corner, {corner.x + side, corner.y + side}, ink::faint);
  }
  const PixelMap to_pixels =
      map_pixels({.re = Decimal("0"), .zoom = Decimal("2"), .width = 2, .height = 2}, map);
  ImDrawList& draw = *ImGui::GetBackgroundDrawList();
  draw.PushClipRect(on_screen(corner), on_screen({corner.x + map.width, corner.y + map.height}));
  std::vector<ImVec2> path;
  for (const Complex<double>& value : values) {
    const PixelOffset at = to_pixels({1 + value.re, 1 - value.im});
    // The last value is far outside, and SDL's own renderer overflows on such a line.
    const PixelOffset from{at.x - map.width / 2.0, at.y - map.height / 2.0};
    const double shrink = std::min(1.0, (map.width + map.height) / std::hypot(from.x, from.y));
    if (!std::isfinite(from.x + from.y)) break;
    path.push_back(on_screen(
        {corner.x + map.width / 2.0 + from.x * shrink, corner.y + map.height / 2.0 + from.y * shrink}));
  }
  // A software renderer pays for a line's bounding box, so only the first steps are joined.
  double affordable_pixels = 1.5e6;
  for (std::size_t step = 1; step < path.size() && affordable_pixels > 0; ++step) {
    draw.AddLine(path[step - 1], path[step], IM_COL32(255, 255, 255, 170), dp(1));
    affordable_pixels -=
        4.0 * std::abs((path[step].x - path[step - 1].x) * (path[step].y - path[step - 1].y));
  }
  for (const auto& [reach, colour] : {std::pair{dp(2), IM_COL32_BLACK}, {dp(1), ink::accent}}) {
    for (const ImVec2 at : path)
      draw.AddRectFilled({at.x - reach, at.y - reach}, {at.x + reach, at.y + reach}, colour);
  }
  draw.PopClipRect();
}

void Overlays::sight(PixelOffset pointer) const {
  frame({pointer.x - dp(14), pointer.y - dp(14)}, {pointer.x + dp(14), pointer.y + dp(14)}, ink::accent);
}

void Overlays::zoom_box() const {
  const std::optional<Box> box = session_.gestures.box();
  if (!box) return;
  const auto [left, right] = std::minmax(box->first.x, box->second.x);
  const auto [top, bottom] = std::minmax(box->first.y, box->second.y);
  frame({left, top}, {right, bottom}, IM_COL32_WHITE);
}

void Overlays::welcome() const {
  ImGui::SetNextWindowPos(on_screen({dp(16), dp(16)}));
  ImGui::Begin("welcome", nullptr, card | ImGuiWindowFlags_NoInputs);
  show("Point at the edge of the set, and zoom in.");
  ImGui::Spacing();
  for (const KeyRow& row :
       {mouse_rows()[0], mouse_rows()[1], mouse_rows()[2], {"Space", "Autopilot"}, {"H", "All the keys"}})
    key_row(row, dp(130));
  ImGui::End();
}

void Overlays::errands_and_messages() const {
  if (session_.errands.empty() && session_.messages.empty()) return;
  ImGui::SetNextWindowPos(on_screen({area_.w / 2.0, area_.h - dp(12)}), ImGuiCond_Always, {0.5F, 1});
  ImGui::Begin("messages", nullptr, card | (session_.errands.empty() ? ImGuiWindowFlags_NoInputs : 0));
  for (const Message& message : session_.messages)
    show_wrapped(message.text, {}, std::max(dp(100), static_cast<float>(area_.w) - dp(48)));
  for (Errand& errand : session_.errands) {
    const float width = dp(340);
    const std::optional<double> left = errand.seconds_left();
    const std::string text = elided(std::filesystem::path(errand.label()).filename().string(), dp(210)) +
                             (left ? fmt::format(", {} left", rough_duration(*left)) : "");
    ImGui::PushID(&errand);
    ImGui::ProgressBar(static_cast<float>(errand.progress().fraction()), {width, 0}, "");
    const ImVec2 bar = ImGui::GetItemRectMin();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::GetWindowDrawList()->AddText({bar.x + padding.x, bar.y + padding.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    ImGui::SameLine();
    if (button("Stop", "Gives it up, and leaves no file behind.")) errand.progress().cancel();
    ImGui::PopID();
  }
  ImGui::End();
}

void Overlays::keys(bool& shown) const {
  constexpr std::size_t columns = 3;
  std::vector<KeyRow> rows(mouse_rows().begin(), mouse_rows().end());
  for (const Command& command : commands()) {
    if (!command.menu.empty() && !command.shortcuts.empty())
      rows.push_back({command.key_text(), command.name});
  }
  centre_next_window();
  if (ImGui::Begin("Mouse and keys", &shown,
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse |
                       ImGuiWindowFlags_HorizontalScrollbar)) {
    const std::size_t length = (rows.size() + columns - 1) / columns;
    for (std::size_t first = 0; first < rows.size(); first += length) {
      const std::span<const KeyRow> column(&rows[first], std::min(length, rows.size() - first));
      float widest = 0;
      for (const KeyRow& row : column) widest = std::max(widest, ImGui::CalcTextSize(row[0].c_str()).x);
      if (first > 0) ImGui::SameLine(0, dp(28));
      ImGui::BeginGroup();
      for (const KeyRow& row : column) key_row(row, std::ceil(widest) + dp(14));
      ImGui::EndGroup();
    }
  }
  ImGui::End();
}

void Overlays::profile() const {
  bool is_open = !session_.profile_text.empty();
  if (!is_open) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  centre_next_window();
  ImGui::SetNextWindowSize({std::min(dp(980), screen.x * 0.95F), std::min(dp(620), screen.y * 0.85F)});
  if (ImGui::Begin(
          "Profile", &is_open,
          ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoResize)) {
    if (button("Copy", "Copies the report as text.")) SDL_SetClipboardText(session_.profile_text.c_str());
    ImGui::PushFont(theme().fonts.code());
    show(session_.profile_text);
    ImGui::PopFont();
  }
  ImGui::End();
  if (!is_open) session_.profile_text.clear();
}

void Overlays::question_about_quitting() const {
  centre_next_window();
  ImGui::Begin("Quit?", nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  show("A file is still being made.\nWarpbrot will quit once it is saved.");
  ImGui::Spacing();
  if (button("Discard it and quit", "Nothing of it is kept.")) session_.cancel_errands();
  ImGui::SameLine();
  if (button("Do not quit", "The work goes on.\nKey: Esc")) session_.stay();
  ImGui::End();
}

}  // namespace warpbrot::explorer
