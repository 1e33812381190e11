#include "explorer/ui/dialogs.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpbrot::explorer {

void Dialogs::ask_for_place() {
  open_ = Kind::place;
  place_ = {};
  wants_focus_ = true;
}

void Dialogs::browse(FileDialog::Task task) {
  files_.start(std::move(task));
  open_ = Kind::file;
}

void Dialogs::open_file(Session& session) {
  browse({"Open a place",
          "Open",
          {FileKind::picture, FileKind::location},
          [&session](const std::filesystem::path& path) { session.load_file(path); }});
}

void Dialogs::load_colours(Session& session, bool whole_style) {
  using enum FileKind;
  browse({whole_style ? "Load a style" : "Load a palette", "Load",
          whole_style ? std::vector{style, picture, location, palette} : std::vector{palette, location},
          [&session, whole_style](const std::filesystem::path& path) {
            session.load_colours(path, whole_style);
          }});
}

void Dialogs::save_as(Session& session) {
  browse({"Save this view",
          "Save",
          {FileKind::picture, FileKind::location, FileKind::style},
          [&session](const std::filesystem::path& path) { session.save_as(session.recipe(), path); },
          "warpbrot.png",
          true});
}

void Dialogs::pick_name(const std::string& name, FileKind kind,
                        const std::function<void(const std::string&)>& take) {
  browse({"Export to",
          "Choose",
          {kind},
          [take](const std::filesystem::path& path) { take(path); },
          std::filesystem::path(name).filename()});
}

// Refusing to replace a file goes back to the dialog that named it.
void Dialogs::close(Session& session) {
  if (session.overwrite) return session.answer_overwrite(false);
  session.entry_choice.reset();
  entry_ = {};
  open_ = Kind::none;
}

void Dialogs::place(Session& session) {
  show_wrapped(
      "Type or paste coordinates, a location file's text, or a 'warpbrot render' command. For example:",
      ink::faint);
  show("Re: -0.7453  Im: 0.1127  Zoom: 3e3  Iterations: 2000");
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  const bool entered =
      place_.edit("Place text", "What it leaves out stays as it is. Ctrl+Enter starts a line.", "", 6);
  const DialogAnswer answer = dialog_buttons(place_.fault, "Go", "Key: Enter");
  const bool goes = entered || answer == DialogAnswer::yes;
  if (answer == DialogAnswer::no || (goes && place_.submit([&] { session.type_place(place_.text); })))
    open_ = Kind::none;
  wants_focus_ = goes;
}

void Dialogs::question(Session& session) {
  show_wrapped(fmt::format("{} is there already.", session.overwrite->file.string()));
  const DialogAnswer answer =
      dialog_buttons("", "Replace", "The old file stays until the new one is complete.");
  if (answer == DialogAnswer::none) return;
  session.answer_overwrite(answer == DialogAnswer::yes);
  if (answer == DialogAnswer::yes) open_ = Kind::none;
}

void Dialogs::entries(Session& session) {
  if (!session.entry_choice) return;
  const EntryChoice& choice = *session.entry_choice;
  const std::vector<std::string>& names = choice.names;
  if (std::ranges::count(names, entry_.text) == 0) entry_ = {names.front()};
  bool is_double = false;
  scrolling_list("entries", names.size(), [&](std::size_t index) {
    if (user_item(names[index], share_of_row(1), names[index] == entry_.text)) {
      entry_ = {names[index]};
      is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    explain(names[index], {});
  });
  ImGui::EndChild();
  const DialogAnswer answer = dialog_buttons(entry_.fault, "Open", "A double click opens it too.");
  const bool opens = is_double || answer == DialogAnswer::yes;
  if (answer == DialogAnswer::no || (opens && entry_.submit([&] { choice.take(entry_.text); })))
    close(session);
}

void Dialogs::build(Desk desk) {
  Session& session = desk.session;
  const char* const title = session.overwrite      ? "Replace the file?"
                            : session.entry_choice ? "Choose an entry"
                            : open_ == Kind::place ? "Go to a place"
                                                   : files_.title();
  const std::string name = fmt::format("{}###dialog", title);
  if (is_open(session) && !ImGui::IsPopupOpen(name.c_str())) ImGui::OpenPopup(name.c_str());
  if (!ImGui::IsPopupOpen(name.c_str())) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(dp(560), screen.x), 0});
  if (!ImGui::BeginPopupModal(name.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return;
  if (session.overwrite) {
    question(session);
  } else if (session.entry_choice) {
    entries(session);
  } else if (open_ == Kind::place) {
    place(session);
  } else if (open_ == Kind::file && files_.build() && !session.overwrite) {
    open_ = Kind::none;
  }
  if (!is_open(session)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace warpbrot::explorer
