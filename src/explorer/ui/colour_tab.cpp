#include "explorer/ui/colour_tab.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "colour/stops.h"

namespace warpbrot::explorer {
namespace {

std::vector<Palette> palettes_on_offer(const Session& session) {
  std::vector<Palette> all = builtin_palettes();
  const std::vector<Palette>& own = session.keeper.state().palettes;
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

void draw_stop(float x, float top, std::uint32_t rgb, bool is_chosen) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImU32 frame = is_chosen ? ink::accent : ink::faint;
  const float half = dp(6);
  const float line = dp(is_chosen ? 2 : 1);
  draw.AddRectFilled({x - dp(1), top - dp(is_chosen ? 8 : 0)}, {x + dp(1), top + dp(4)}, frame);
  draw.AddRectFilled({x - half, top + dp(4)}, {x + half, top + dp(20)}, frame);
  draw.AddRectFilled({x - half + line, top + dp(4) + line}, {x + half - line, top + dp(20) - line},
                     IM_COL32(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff, 255));
}

}  // namespace

void step_palette(Session& session, int steps) {
  const std::vector<Palette> all = palettes_on_offer(session);
  const auto now = std::ranges::find(all, session.style.palette) - all.begin();
  session.choose_palette(all[(now + steps + std::ssize(all)) % std::ssize(all)]);
}

std::shared_ptr<const Image> ColourTab::strip_of(const Palette& palette) {
  const auto known = std::ranges::find(last_frames_strips_, palette, &Strips::value_type::first);
  auto strip = known != last_frames_strips_.end()
                   ? known->second
                   : std::make_shared<const Image>(gradient_strip(palette, 512));
  return strips_.emplace_back(palette, std::move(strip)).second;
}

void ColourTab::swatches(Desk desk) {
  constexpr std::size_t columns = 4;
  Session& session = desk.session;
  const std::vector<Palette> all = palettes_on_offer(session);
  const float width = share_of_row(columns);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Palette& palette = all[index];
    const bool is_own = index >= builtin_palettes().size();
    if (index % columns != 0) ImGui::SameLine();
    ImGui::PushID(static_cast<int>(index));
    if (hot_spot(palette.name, palette.name + (is_own ? "\nRight-click to take it off the list." : ""),
                 {width, dp(points::control)}))
      session.choose_palette(palette);
    if (is_own && ImGui::IsItemClicked(ImGuiMouseButton_Right)) session.forget_palette(palette.name);
    fill_item(strip_of(palette));
    if (palette == session.style.palette) outline_item(IM_COL32_WHITE);
    ImGui::PopID();
  }
  // Its row has room for the first edits, which then move nothing below.
  if (all.size() % columns != 0) ImGui::SameLine();
  command_button(desk, "Load palette...", "Load...", width);
}

void ColourTab::gradient(Session& session) {
  Palette palette = session.style.palette;
  stop_ = std::min(stop_, palette.keys.size() - 1);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float margin = dp(6);
  const float left = corner.x + margin;
  const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x - 2 * margin);
  const float bottom = corner.y + dp(28);
  const auto x_of = [&](std::size_t stop) {
    return std::round(left + width * static_cast<float>(stop_position(palette, stop)));
  };

  hot_spot("Gradient", "Drag a stop to move it. Click the strip to add one.", {width + 2 * margin, dp(48)});
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  if (ImGui::IsItemActivated()) {
    for (std::size_t stop = 0; stop < palette.keys.size(); ++stop) {
      if (std::abs(x_of(stop) - pointer.x) < std::abs(x_of(stop_) - pointer.x)) stop_ = stop;
    }
    const bool is_on_a_stop = std::abs(x_of(stop_) - pointer.x) <= (pointer.y < bottom ? dp(3) : dp(9));
    if (!is_on_a_stop) stop_ = add_stop(palette, (pointer.x - left) / width);
    grip_ = pointer.x - x_of(stop_);
  } else if (ImGui::IsItemActive() && ImGui::IsMousePosValid() && pointer.x - grip_ != x_of(stop_)) {
    stop_ = move_stop(palette, stop_, (pointer.x - grip_ - left) / width);
  }
  session.edit_palette(palette);

  ImGui::GetWindowDrawList()->AddImage(theme().texture_of(strip_of(session.style.palette)), {left, corner.y},
                                       {left + width, bottom});
  for (std::size_t stop = 0; stop < palette.keys.size(); ++stop) {
    if (stop == 0 || x_of(stop) > x_of(stop - 1)) draw_stop(x_of(stop), bottom, palette.keys[stop], false);
  }
  draw_stop(x_of(stop_), bottom, palette.keys[stop_], true);
}

void ColourTab::stop_controls(Session& session) {
  constexpr int handy_stops = 12;
  Palette palette = session.style.palette;
  const float width = share_of_row(4);
  edit_colour("Stop colour", "The colour of the chosen stop.", palette.keys[stop_], width);
  ImGui::SameLine();
  if (button("Remove", "Removes the chosen stop.", width)) remove_stop(palette, stop_);
  ImGui::SameLine();
  if (button("Reverse", "Runs the gradient the other way.", width)) reverse_stops(palette);
  ImGui::SameLine();
  if (palette.keys.size() > 2 * std::size_t{handy_stops}) {
    if (button(
            "Simplify",
            fmt::format("From {} stops to {}, which are easier to drag.", palette.keys.size(), handy_stops),
            width))
      resample_stops(palette, handy_stops);
  } else if (button("Even", "Spaces the stops evenly.", width)) {
    palette.positions.clear();
  }
  session.edit_palette(palette);
}

void ColourTab::build(Desk desk, Controls& controls) {
  Session& session = desk.session;
  last_frames_strips_ = std::exchange(strips_, {});
  heading(elided("Palette: " + session.style.palette.name, ImGui::GetContentRegionAvail().x - dp(16)));
  gradient(session);
  stop_controls(session);
  ImGui::Spacing();
  swatches(desk);
  ImGui::Spacing();
  const float half = share_of_row(2);
  command_button(desk, "Fit to this view", "Fit to this view", half);
  ImGui::SameLine();
  command_button(desk, "Cycle the colours", "Cycle", half);

  heading("Mapping");
  // One row serves whichever setting the method has, so the rest stay put.
  const ColouringMethod method = session.style.shading.method;
  const std::string_view its_own = method == ColouringMethod::stripes ? "stripes"
                                   : method == ColouringMethod::trap  ? "trap"
                                                                      : "transfer";
  controls.show(session, {"colouring", its_own, "density", "offset"});
  speed_.edit("Cycle speed", "Turns of the palette in a second, while it cycles.", session.cycles_per_second,
              {-1, 1}, [&](const std::string& text) {
                session.cycles_per_second = parse_real(trimmed(text), "the speed", -100, 100);
              });
  heading("Outline, interior and light");
  controls.show_rest(session, Group::colour,
                     {"palette", "colouring", "transfer", "stripes", "trap", "density", "offset", "samples"});
}

}  // namespace warpbrot::explorer
