#include "explorer/ui/place_tab.h"

#include <fmt/format.h>

#include <cfloat>
#include <optional>
#include <utility>

#include "model/fit.h"
#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

void coordinates(Desk desk, Controls& controls) {
  Session& session = desk.session;
  const auto digits = [](const Decimal& number, std::string_view part) {
    return fmt::format(
        "The {} part of the centre, to any length: {} characters now.\nA whole \"Re: ... Im: ... Zoom: ...\" "
        "can be pasted here too.",
        part, number.text().size());
  };
  heading("Where");
  controls.type(session, "re", "Re", digits(session.navigator.view().re, "real"));
  controls.type(session, "im", "Im", digits(session.navigator.view().im, "imaginary"));
  controls.type(session, "zoom", "Zoom",
                "The view is 4 / zoom high, as in Kalles Fraktaler. Such as 2.5e40.");
  controls.type(session, "rotate", "Rotation", "In degrees. Ctrl + drag turns the picture too.", -dp(62));
  ImGui::SameLine();
  const bool flip = session.navigator.view().flip;
  if (button("Flip", "Points the imaginary axis down.\n--flip", dp(56), flip))
    session.change(setting_named("flip"), text_of(!flip));
  controls.type(session, "iterations", "Limit",
                "A point that lasts so many iterations counts as inside the set.", -dp(62));
  ImGui::SameLine();
  command_button(desk, "Automatic limit", "Auto", dp(56));
}

void travel(Desk desk) {
  heading("Travel");
  row_label("To a minibrot");
  const float third = share_of_row(3);
  command_button(desk, "Half way to a minibrot", "1/2", third);
  ImGui::SameLine();
  command_button(desk, "3/4 way to a minibrot", "3/4", third);
  ImGui::SameLine();
  command_button(desk, "To a minibrot", "All", third);
  const float quarter = share_of_row(4);
  command_button(desk, "The whole set", "Home", quarter);
  for (const auto& [name, label] :
       {std::pair{"Autopilot", "Autopilot"}, {"Julia sets", "Julia"}, {"Orbit", "Orbit"}}) {
    ImGui::SameLine();
    command_button(desk, name, label, quarter);
  }
}

bool thumbnail_button(Session& session, const Recipe& recipe, std::string_view name, float width) {
  const View& view = recipe.view;
  const bool clicked =
      hot_spot(name,
               fmt::format("Go to {}: {}, at zoom {}.", name, set_name(view.formula()),
                           BigFloat(view.zoom, 64).to_digits(3).text()),
               {width, std::round(width * Thumbnails::size.height / Thumbnails::size.width)});
  if (ImGui::IsItemVisible()) fill_item(session.thumbnails.of(recipe));
  const View& now = session.navigator.view();
  const bool is_here =
      view.re == now.re && view.im == now.im && view.zoom == now.zoom && show_one_set(view, now);
  if (is_here || ImGui::IsItemHovered()) outline_item(is_here ? ink::accent : ink::faint);
  return clicked;
}

// Folded at first, since the deep ones' thumbnails take a while.
void scene_gallery(Session& session) {
  constexpr int columns = 3;
  ImGui::Spacing();
  const bool is_open = ImGui::CollapsingHeader("Scenes");
  explain("Scenes", "The places that come with Warpbrot.");
  if (!is_open) return;
  const float width = share_of_row(columns);
  int index = 0;
  for (const Scene& scene : scenes()) {
    if (index++ % columns != 0) ImGui::SameLine();
    Recipe recipe{scene.view(), {}, 1, {}};
    leave_to_fit(recipe.style);
    ImGui::PushID(index);
    ImGui::BeginGroup();
    if (thumbnail_button(session, recipe, scene.name, width)) session.go_to(recipe.view);
    show(elided(scene.name, width), ink::faint);
    ImGui::EndGroup();
    ImGui::PopID();
  }
}

}  // namespace

void PlaceTab::bookmarks(Desk desk) {
  Session& session = desk.session;
  heading("Bookmarks");
  ImGui::SetNextItemWidth(-dp(62));
  const bool entered =
      new_name_.edit("Bookmark name", "Without one, it is named after its zoom.", "A name for this view");
  ImGui::SameLine();
  if (button("Add",
             "Keeps the place and its colours. Its name then works as PLACE on the command line.\nKey: B",
             dp(56)) ||
      entered)
    session.add_bookmark(std::exchange(new_name_.text, {}));

  const std::vector<Bookmark>& all = session.bookmarks.all();
  names_.resize(all.size());
  for (std::size_t index = all.size(); index-- > 0;) {
    const ImVec2 row{dp(96), dp(60)};
    if (!ImGui::IsRectVisible(row) && theme().sought.empty()) {
      ImGui::Dummy(row);
      continue;
    }
    if (index >= all.size()) continue;  // acting on one reads the file again
    const Bookmark bookmark = all[index];
    ImGui::PushID(static_cast<int>(index));
    if (thumbnail_button(session, bookmark.recipe, bookmark.name, row.x)) session.open(bookmark.recipe);
    ImGui::SameLine(0, dp(points::label) - row.x);
    ImGui::BeginGroup();
    ImGui::SetNextItemWidth(-FLT_MIN);
    names_[index].edit("Rename", "Type here to rename it.", bookmark.name,
                       [&](const std::string& name) { session.rename_bookmark(bookmark, name); });
    ImGui::AlignTextToFramePadding();
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    show("Zoom " + BigFloat(bookmark.recipe.view.zoom, 64).to_digits(3).text(), ink::faint);
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - dp(62));
    // The second click of a double one would hit the bookmark that has moved up.
    if (button("Delete", "Undo brings it back.", dp(62)) &&
        ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] < 2)
      session.remove_bookmark(bookmark);
    ImGui::EndGroup();
    ImGui::PopID();
  }
}

void PlaceTab::build(Desk desk, Controls& controls) {
  Session& session = desk.session;
  coordinates(desk, controls);
  travel(desk);
  heading("Set");
  controls.show_rest(session, Group::formula);
  if (session.navigator.view().formula().is_julia) {
    controls.type(session, "julia-re", "Julia re", "The real part of this Julia set's c.\n--julia-re");
    controls.type(session, "julia-im", "Julia im", "The imaginary part of this Julia set's c.\n--julia-im");
  }
  bookmarks(desk);
  scene_gallery(session);
  const bool is_open = ImGui::CollapsingHeader("Stretch");
  explain("Stretching", "Undoes the streaks of deep places in the Burning Ship and the Tricorn.");
  ImGui::PushID("stretch");
  if (is_open) controls.show_rest(session, Group::view, {"iterations"});
  ImGui::PopID();
}

}  // namespace warpbrot::explorer
