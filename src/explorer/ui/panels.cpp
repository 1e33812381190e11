#include "explorer/ui/panels.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "explorer/ui/overlays.h"
#include "explorer/window.h"

namespace warpbrot::explorer {
namespace {

constexpr ImGuiWindowFlags docked =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
    ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing;

void begin_bar(const char* name, ImVec2 at, ImVec2 size, ImGuiWindowFlags more = 0) {
  ImGui::SetNextWindowPos(at);
  ImGui::SetNextWindowSize({std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0.0F);
  ImGui::Begin(name, nullptr, docked | more | ImGuiWindowFlags_NoBackground);  // the Window fills it
  ImGui::PopStyleVar(2);
}

void recent_files_menu(Session& session) {
  const std::vector<std::string> files = session.keeper.state().recent_files;
  if (!ImGui::BeginMenu("Recent files", !files.empty()))
    return explain("Recent files", "What was opened or saved last");
  for (const std::string& file : files) {
    const std::string name = std::filesystem::path(file).filename();
    if (user_item(name, dp(300))) session.open_file(file);
    explain(name, file);
  }
  ImGui::EndMenu();
}

void menu_bar(Desk desk) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {padding.x, (dp(points::menu_bar) - ImGui::GetFontSize()) / 2});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {dp(14), dp(8)});
  begin_bar("menu bar", {0, 0}, {ImGui::GetIO().DisplaySize.x, dp(points::menu_bar)},
            ImGuiWindowFlags_MenuBar);
  if (ImGui::BeginMenuBar()) {
    for (const char* menu : {"File", "Edit", "Go", "Colour", "View", "Help"}) {
      if (!ImGui::BeginMenu(menu)) {
        explain(fmt::format("{} menu", menu), {});
        continue;
      }
      for (const Command& command : commands()) {
        if (command.menu != menu) continue;
        if (command.starts_group) ImGui::Separator();
        const bool picked =
            ImGui::MenuItem(command.name, command.key_text().c_str(), command.is_on && command.is_on(desk),
                            !command.is_possible || command.is_possible(desk));
        explain(command.name, command.tip);
        if (picked) command.run(desk);
        if (command.name == std::string_view("Open...")) recent_files_menu(desk.session);
      }
      ImGui::EndMenu();
    }
    ImGui::EndMenuBar();
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
}

// What the next click or the passing of time will do, or else where the view is.
std::string status_text(const Session& session) {
  if (session.aiming()) return "Click near the minibrot to aim at. Esc cancels.";
  if (session.julia_inset() != nullptr) return "Click to enter this Julia set. Esc cancels.";
  const View& view = session.navigator.view();
  return fmt::format("Zoom {}     Limit {}     {} x {}{}", BigFloat(view.zoom, 64).to_digits(4).text(),
                     view.iterations, view.width, view.height,
                     session.on_autopilot() ? "     Autopilot: Space stops it" : "");
}

void status_line(const Session& session) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float height = dp(points::status_line);
  const float top = screen.y - height;
  const float panel = screen.x - dp(points::side_panel);
  begin_bar("status line", {0, top}, {screen.x, height});
  const Frame* const frame = session.frame();
  const bool current = session.reached(Stage::sharpening);
  const bool settled = session.reached(Stage::settled);
  const char* const doing = frame == nullptr                                ? "Starting"
                            : !current || frame->stage == Stage::sharpening ? "Sharpening"
                            : settled                                       ? "Done"
                                                                            : "Antialiasing";
  const double share = current                     ? frame->share_done
                       : session.gestures.moving() ? 0
                                                   : session.painter().share_of_reference();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  if (!settled)
    draw.AddRectFilled({panel, top},
                       {panel + std::round(dp(points::side_panel) * static_cast<float>(share)), top + dp(2)},
                       ink::accent);
  const float baseline = top + std::floor((height - ImGui::GetFontSize()) / 2);
  const bool awaits_click = session.aiming() || session.julia_inset() != nullptr;
  draw.AddText({dp(12), baseline}, awaits_click ? ink::accent : ink::faint,
               elided(status_text(session), panel - dp(24)).c_str());
  draw.AddText({panel + dp(12), baseline}, ink::faint, doing);
  if (frame != nullptr) {
    const std::string method =
        frame->warning ? "Warning: see Engine"
                       : fmt::format("{} on the {}", info(frame->method.precision).name,
                                     info(frame->method.kernel).backend == Backend::cpu ? "CPU" : "GPU");
    draw.AddText({screen.x - dp(12) - std::ceil(ImGui::CalcTextSize(method.c_str()).x), baseline},
                 frame->warning ? ink::fault : ink::faint, method.c_str());
  }
  ImGui::End();
}

struct TabInfo {
  Tab tab;
  const char* name;
  const char* tip;
};

constexpr auto tab_table = std::to_array<TabInfo>(
    {{Tab::place, "Place", "Coordinates, minibrots, the formula and bookmarks"},
     {Tab::colour, "Colour", "Palettes, the gradient, the outline and the light\nKey: K"},
     {Tab::exports, "Export", "A picture of any size, or a video\nKey: E"},
     {Tab::lens, "Lens", "Where a GPU's lanes would idle in this view\nKey: D"},
     {Tab::engine, "Engine", "Antialiasing, precision, kernel and back end"}});

bool tab_button(const TabInfo& tab, bool is_open, ImVec2 size) {
  ImGui::PushID(tab.name);
  const bool clicked = hot_spot(tab.name, tab.tip, size);
  ImGui::PopID();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const ImVec2 text = ImGui::CalcTextSize(tab.name);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  if (is_open || ImGui::IsItemHovered()) draw.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_WindowBg));
  if (is_open) draw.AddRectFilled(low, {high.x, low.y + dp(2)}, ink::accent);
  draw.AddText({std::floor((low.x + high.x - text.x) / 2), std::floor((low.y + high.y - text.y) / 2)},
               is_open ? ImGui::GetColorU32(ImGuiCol_Text) : ink::faint, tab.name);
  return clicked;
}

}  // namespace

void Panels::open_tab(Desk desk, Tab tab) {
  desk.session.lens_on = tab == Tab::lens;
  if (tab != Tab::lens) tab_ = tab;
  if (!desk.window.shows_panels()) desk.window.toggle_panels();
}

void Panels::engine_tab(Session& session, double frame_ms) {
  heading("Quality");
  controls_.show(session, {"samples"});
  controls_.type(session, "escape-radius", "Radius",
                 "An orbit has escaped once it is this far from 0.\n--escape-radius");
  heading("Method");
  for (const Group group : {Group::method, Group::hardware}) controls_.show_rest(session, group);
  const Frame* const frame = session.frame();
  if (frame == nullptr) return;
  heading("In use");
  show_fact("Precision", info(frame->method.precision).name);
  show_fact("Kernel", info(frame->method.kernel).name);
  show_fact("Sharp in", fmt::format("{:.1f} ms", frame->sharpening_ms));
  show_fact("Shown in", fmt::format("{:.1f} ms", frame_ms));
  show_fact("Back end", frame->engine);
  if (frame->warning) show_wrapped(*frame->warning, ink::fault);
}

void Panels::side_panel(Desk desk, double frame_ms) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = dp(points::side_panel);
  const float tabs_height = dp(points::tabs);
  begin_bar("side panel", {screen.x - width, dp(points::menu_bar)},
            {width, screen.y - dp(points::menu_bar) - dp(points::status_line)});
  const float tab_width = std::floor(width / tab_table.size());
  for (const TabInfo& tab : tab_table) {
    ImGui::SetCursorPos({tab_width * static_cast<float>(tab.tab), 0});
    if (tab_button(tab, tab.tab == (desk.session.lens_on ? Tab::lens : tab_), {tab_width, tabs_height}))
      open_tab(desk, tab.tab);
  }
  const Tab tab = desk.session.lens_on ? Tab::lens : tab_;
  ImGui::SetCursorPos({0, tabs_height});
  ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab, scrolls_ ? ImGui::GetColorU32(ImGuiCol_ScrollbarGrab) : 0);
  // The scroll bar's room is always kept, or the controls would jump when it comes.
  const bool is_seen = begin_padded_child(tab_table[static_cast<std::size_t>(tab)].name,
                                          ImGuiWindowFlags_AlwaysVerticalScrollbar);
  ImGui::PopStyleColor();
  scrolls_ = ImGui::GetScrollMaxY() > 0;
  if (is_seen && tab == Tab::place) place_.build(desk, controls_);
  if (is_seen && tab == Tab::colour) colour_.build(desk, controls_);
  if (is_seen && tab == Tab::exports) export_.build(desk);
  if (is_seen && tab == Tab::lens) lens_.build(desk.session);
  if (is_seen && tab == Tab::engine) engine_tab(desk.session, frame_ms);
  ImGui::EndChild();
  ImGui::End();
}

void Panels::build(Desk desk, double frame_ms) {
  Session& session = desk.session;
  Theme& shared = theme();
  if (!std::exchange(shared.is_hovered, false)) shared.hovered.clear();
  shared.awaits_tooltip = false;
  if (!ImGui::IsAnyItemActive()) session.end_edit();

  const std::optional<PixelOffset> on_picture = pointer_on_picture(desk);
  const bool is_framed = desk.window.shows_panels();
  if (session.lens_on) lens_.follow(desk, on_picture);
  if (is_framed) {
    menu_bar(desk);
    side_panel(desk, frame_ms);
    status_line(session);
  }
  const Overlays overlays(desk);
  if (is_framed && !session.lens_on && tab_ == Tab::exports && export_.crops_the_view())
    overlays.crop(export_.size(session.navigator.view()));
  if (session.shows_orbit && on_picture) overlays.orbit(*on_picture);
  if (session.aiming() && on_picture) overlays.sight(*on_picture);
  overlays.zoom_box();
  is_welcomed_ = is_welcomed_ || session.history().can_undo() || session.keeper.earlier_view() ||
                 session.lens_on || session.shows_orbit || tab_ != Tab::place || keys_shown ||
                 dialogs.is_open(session);
  if (is_framed && !is_welcomed_) overlays.welcome();
  overlays.errands_and_messages();
  if (keys_shown) overlays.keys(keys_shown);
  overlays.profile();
  if (session.must_ask_about_quitting()) overlays.question_about_quitting();
  dialogs.build(desk);
  shared.escaped = false;
}

void Panels::escape(Desk desk) {
  Session& session = desk.session;
  ImGuiContext& context = *ImGui::GetCurrentContext();
  theme().escaped = true;
  if (context.OpenPopupStack.Size > (dialogs.is_open(session) ? 1 : 0))
    return ImGui::ClosePopupToLevel(context.OpenPopupStack.Size - 1, true);
  if (dialogs.is_open(session)) return dialogs.close(session);
  if (ImGui::GetIO().WantTextInput) return;
  if (!session.profile_text.empty()) return session.profile_text.clear();
  if (!keys_shown && session.julia_inset() == nullptr && !session.must_ask_about_quitting())
    session.lens_on = false;
  keys_shown = false;
  is_welcomed_ = true;
  session.stay();
  session.stop();
}

// ImGui's own answer is a frame old, which is wrong for a move and a click that arrive together.
bool Panels::cover(ImVec2 pixel) const {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.OpenPopupStack.empty() ||
         std::any_of(context.Windows.begin(), context.Windows.end(), [&](const ImGuiWindow* window) {
           // The bars are left to the picture's area, which is never a frame behind.
           return window->Active && !window->Hidden && !window->IsFallbackWindow &&
                  (window->RootWindow->Flags & docked) != docked &&
                  (window->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 && window->Rect().Contains(pixel);
         });
}

std::optional<PixelOffset> Panels::pointer_on_picture(Desk desk) const {
  const SDL_Rect area = desk.window.picture_area();
  const SDL_Point pixel{static_cast<int>(pointer.x), static_cast<int>(pointer.y)};
  if (SDL_PointInRect(&pixel, &area) == SDL_FALSE || cover(pointer)) return std::nullopt;
  return desk.session.gestures.pointer();
}

}  // namespace warpbrot::explorer
