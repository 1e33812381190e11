#include "explorer/ui/file_dialog.h"

#include <algorithm>
#include <cfloat>
#include <optional>
#include <utility>

#include "base/text.h"

namespace warpbrot::explorer {

void FileDialog::start(Task task) {
  task_ = std::move(task);
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder_, ignored)) folder_ = std::filesystem::current_path(ignored);
  name_ = {task_.name};
  entries_.clear();
  name_.submit([&] { enter(folder_); });
  wants_focus_ = true;
}

void FileDialog::enter(const std::filesystem::path& folder) {
  entries_ = list_folder(folder, task_.kinds);
  std::error_code ignored;
  folder_ = std::filesystem::canonical(folder, ignored);
}

bool FileDialog::list() {
  std::optional<FolderEntry> picked;
  scrolling_list("files", entries_.size(), [&](std::size_t index) {
    const FolderEntry& entry = entries_[index];
    if (entry.is_folder) ImGui::PushStyleColor(ImGuiCol_Text, ink::accent);
    if (user_item(entry.name + (entry.is_folder ? "/" : ""), share_of_row(1), entry.name == name_.text))
      picked = entry;
    if (entry.is_folder) ImGui::PopStyleColor();
    explain(entry.name, {});
  });
  if (entries_.empty()) show("No files of this kind here.", ink::faint);
  // The second click of a double one would land in the folder that the first has opened.
  const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  const bool opens_folder = picked && picked->is_folder && is_double;
  if (opens_folder) ImGui::SetScrollY(0);
  ImGui::EndChild();
  if (opens_folder) name_.submit([&] { enter(folder_ / picked->name); });
  if (picked && !picked->is_folder) name_ = {picked->name};
  return picked && !picked->is_folder && is_double;
}

bool FileDialog::accept() {
  bool is_over = false;
  name_.submit([&] {
    const std::filesystem::path path = typed_path(name_.text, folder_);
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
      enter(path);
      name_.text = task_.name;
      return;
    }
    task_.take(task_.offers_formats ? completed(path, format_.ending) : path);
    is_over = true;
  });
  wants_focus_ = !is_over;
  return is_over;
}

bool FileDialog::build() {
  if (button("Up", "To the folder that holds this one.")) name_.submit([&] { enter(folder_.parent_path()); });
  ImGui::SameLine();
  if (button("Home folder", "To your home folder.")) name_.submit([&] { enter(typed_path("~")); });
  ImGui::SameLine();
  show(elided(folder_.string(), ImGui::GetContentRegionAvail().x), ink::faint);
  bool accepted = list();
  row_label("Name");
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  accepted = name_.edit("Name", "A file's name, or a whole path. Typing a folder goes there.") || accepted;
  if (task_.offers_formats) {
    const auto formats = saved_formats();
    const auto own = std::ranges::find_if(
        formats, [&](const SavedFormat& format) { return lower_case(name_.text).ends_with(format.ending); });
    if (own != formats.end()) format_ = *own;
    choose("Save as", "The name's ending chooses it too.", format_.name, [&](const Offer& picked) {
      for (const SavedFormat& format : formats) {
        if (picked(format.name)) name_ = {with_ending(name_.text, format.ending)};
      }
    });
  }
  const DialogAnswer answer = dialog_buttons(name_.fault, task_.verb, "Key: Enter");
  return answer == DialogAnswer::no || ((accepted || answer == DialogAnswer::yes) && accept());
}

}  // namespace warpbrot::explorer
