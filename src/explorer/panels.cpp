#include "explorer/panels.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <optional>
#include <utility>

#include "explorer/controls.h"
#include "explorer/widgets.h"
#include "io/locations/command_text.h"
#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

constexpr float panel_width = 300;
constexpr float margin = 8;

// The start and the end of a long number: the digits that change as one pans are the last ones that matter.
std::string shortened(const Decimal& number) {
  const std::string& text = number.text();
  return text.size() <= 27 ? text : text.substr(0, 16) + "..." + text.substr(text.size() - 8);
}

void read_out(const Session& session, double frame_ms) {
  const View& view = session.navigator.view();
  if (!view.formula().is_classic()) show_fact("set", set_name(view.formula()));
  if (view.julia_re && view.julia_im) {
    show_fact("Julia re", shortened(*view.julia_re));
    show_fact("Julia im", shortened(*view.julia_im));
  }
  show_fact("re", shortened(view.re));
  show_fact("im", shortened(view.im));
  show_fact("zoom", BigFloat(view.zoom, 64).to_digits(5).text() +
                        (view.rotation != 0 ? fmt::format(", {:.1f} deg", view.rotation) : ""));
  show_fact("limit", fmt::format("{}{}", view.iterations, session.follow_limit ? " (auto)" : ""));
  const Frame* const frame = session.frame();
  const auto reference_share = static_cast<float>(session.painter().share_of_reference());
  if (frame == nullptr) return ImGui::ProgressBar(reference_share, {-1, 0}, "starting");
  show_fact("precision", info(frame->method.precision).name);
  show_fact("back end", frame->engine);
  show_fact("kernel", info(frame->method.kernel).name);
  show_fact("frame", fmt::format("{:.1f} ms, shown in {:.1f}", frame->sharpening_ms, frame_ms));
  const bool current = session.reached(Stage::sharpening);
  const char* const doing = !current || frame->stage == Stage::sharpening ? "sharpening"
                            : frame->stage == Stage::finishing            ? "antialiasing"
                                                                          : "done";
  ImGui::ProgressBar(current                     ? static_cast<float>(frame->share_done)
                     : session.gestures.moving() ? 0
                                                 : reference_share,
                     {-1, 0}, doing);
  if (frame->warning) show_wrapped(*frame->warning);
}

void formula(Session& session) {
  show_controls(session, Group::formula);
  const char* const action = session.navigator.view().formula().is_julia ? "Leave this Julia set"
                             : session.julia_inset() != nullptr          ? "Hide Julia sets"
                                                                         : "Show Julia sets";
  if (ImGui::Button(action)) session.toggle_julia();
}

void engine(Session& session) {
  ImGui::Checkbox("the limit follows the view", &session.follow_limit);
  for (const Group group : {Group::view, Group::hardware, Group::method}) show_controls(session, group);
}

void errands_and_messages(Session& session) {
  if (session.errands.empty() && session.messages.empty()) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y - margin}, ImGuiCond_Always, {0.5F, 1});
  ImGui::Begin("messages", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing |
                   (session.errands.empty() ? ImGuiWindowFlags_NoInputs : 0));
  for (const Message& message : session.messages)
    show_wrapped(message.text, std::max(100.0F, screen.x - 4 * margin));
  for (Errand& errand : session.errands) {
    ImGui::PushID(&errand);
    ImGui::ProgressBar(static_cast<float>(errand.progress().fraction()), {panel_width, 0},
                       errand.label().c_str());
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) errand.progress().cancel();
    ImGui::PopID();
  }
  ImGui::End();
}

void question_about_quitting(Session& session) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::Begin("Quit?", nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  show("A picture is still being made.\nWarpbrot will quit once it is saved.");
  if (ImGui::Button("Discard it and quit")) session.cancel_errands();
  ImGui::SameLine();
  if (ImGui::Button("Do not quit")) session.stay();
  ImGui::End();
}

void profile(Session& session) {
  bool open = !session.profile_text.empty();
  if (!open) return;
  ImGui::SetNextWindowPos({140, 330}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize({740, 560}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin("Profile", &open, ImGuiWindowFlags_HorizontalScrollbar)) {
    if (ImGui::Button("Copy")) ImGui::SetClipboardText(session.profile_text.c_str());
    show(session.profile_text);
  }
  ImGui::End();
  if (!open) session.profile_text.clear();
}

}  // namespace

void Panels::copy_command(Session& session) {
  ImGui::SetClipboardText(render_command_for(session.recipe()).c_str());
  session.say("Copied the view as a command.");
}

void Panels::places(Session& session) {
  choose("scene", "go to...", [&](auto picked) {
    for (const Scene& scene : scenes()) {
      if (picked(scene.name)) session.go_to(scene.view());
    }
  });
  ImGui::InputTextWithHint("##name", "a name for this view", bookmark_name_.data(), bookmark_name_.size());
  ImGui::SameLine();
  if (ImGui::Button("Bookmark")) session.add_bookmark(std::exchange(bookmark_name_, {}).data());
  std::optional<Bookmark> unwanted;
  for (const Bookmark& bookmark : session.bookmarks.all()) {
    ImGui::PushID(&bookmark);
    if (ImGui::SmallButton("x")) unwanted = bookmark;
    ImGui::SameLine();
    // The name is drawn apart, since ImGui would cut a label at "##".
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##go")) session.open(bookmark.recipe);
    ImGui::SameLine(left);
    show(bookmark.name);
    ImGui::PopID();
  }
  if (unwanted) session.remove_bookmark(*unwanted);
}

void Panels::exports(Session& session) {
  if (ImGui::Button("Save this picture")) session.save();
  ImGui::SameLine();
  if (ImGui::Button("Copy command")) copy_command(session);
  ImGui::InputInt2("size", export_size_.data());
  ImGui::InputInt("samples##export", &export_samples_);
  for (int& side : export_size_) side = std::clamp(side, 1, limits::side);
  export_samples_ = std::clamp(export_samples_, 1, limits::samples);
  if (!ImGui::Button("Export at that size")) return;
  Recipe recipe = session.recipe();
  recipe.view.width = export_size_[0];
  recipe.view.height = export_size_[1];
  recipe.samples = export_samples_;
  session.save_as(recipe);
}

void Panels::keys() {
  constexpr std::array<std::array<const char*, 2>, 19> table{{
      {"wheel, + and -", "zoom"},
      {"hold left, right", "zoom in, out"},
      {"drag, arrows", "pan"},
      {"shift + drag", "zoom to a box"},
      {"ctrl + drag, r, R", "rotate"},
      {"home, 0", "the whole set"},
      {"z, y", "undo, redo"},
      {"i, I, a", "double, halve, automate the limit"},
      {"m", "go to the nearest minibrot"},
      {"j", "Julia sets: show, click to enter, go back"},
      {"d", "the divergence lens"},
      {"b", "bookmark"},
      {"s", "save a PNG"},
      {"c, v", "copy, paste a command"},
      {"drop a file", "open its location"},
      {"f", "full screen"},
      {"p", "hide the panel"},
      {"h", "these keys"},
      {"q", "quit"},
  }};
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  if (ImGui::Begin("Keys", &keys_shown, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse)) {
    for (const auto& [key, action] : table) show(fmt::format("{:<20}{}", key, action));
  }
  ImGui::End();
}

void Panels::build(Session& session, double scale, double frame_ms) {
  if (shown) {
    ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSizeConstraints(
        {panel_width, 0}, {panel_width, std::max(40.0F, ImGui::GetIO().DisplaySize.y - 2 * margin)});
    if (ImGui::Begin("Warpbrot (h shows the keys)", nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
      read_out(session, frame_ms);
      if (ImGui::CollapsingHeader("Places")) places(session);
      if (ImGui::CollapsingHeader("Formula")) formula(session);
      if (ImGui::CollapsingHeader("Colour")) show_controls(session, Group::colour);
      if (ImGui::CollapsingHeader("Engine")) engine(session);
      if (ImGui::CollapsingHeader("Save")) exports(session);
      ImGui::Checkbox("divergence lens", &session.lens_on);
    }
    ImGui::End();
  }
  if (session.lens_on) lens_panel(session);
  if (session.lens_on && !ImGui::GetIO().WantCaptureMouse) lane_tooltip(session, scale);
  if (keys_shown) keys();
  profile(session);
  errands_and_messages(session);
  if (session.must_ask_about_quitting()) question_about_quitting(session);
  if (const auto box = session.gestures.box()) {
    const auto corner = [scale](double x, double y) {
      return ImVec2(static_cast<float>(x / scale), static_cast<float>(y / scale));
    };
    const auto [left, right] = std::minmax(box->first.x, box->second.x);
    const auto [top, bottom] = std::minmax(box->first.y, box->second.y);
    ImGui::GetBackgroundDrawList()->AddRect(corner(left, top), corner(right, bottom), IM_COL32_BLACK, 0.0F, 0,
                                            3.0F);
    ImGui::GetBackgroundDrawList()->AddRect(corner(left, top), corner(right, bottom), IM_COL32_WHITE);
  }
}

// ImGui's own answer is a frame old, which is wrong for a move and a click that arrive together.
bool Panels::cover(float x, float y) const {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.OpenPopupStack.empty() ||
         std::any_of(context.Windows.begin(), context.Windows.end(), [&](const ImGuiWindow* window) {
           return window->Active && !window->Hidden && !window->IsFallbackWindow &&
                  (window->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 &&
                  window->Rect().Contains(ImVec2(x, y));
         });
}

}  // namespace warpbrot::explorer
