// Chooses a file: a folder's list, and a name that can be typed.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "explorer/file_kinds.h"
#include "explorer/ui/widgets.h"

namespace warpbrot::explorer {

class FileDialog {
 public:
  struct Task {
    const char* title;
    const char* verb;
    std::vector<FileKind> kinds;  // that are listed
    // What it throws is marked in the name's field, and the dialog stays.
    std::function<void(const std::filesystem::path&)> take;
    std::string name = {};  // to start with
    bool offers_formats = false;
  };

  // It starts in the folder where it was last.
  void start(Task task);
  [[nodiscard]] const char* title() const { return task_.title; }
  // Returns whether it is over.
  bool build();

 private:
  void enter(const std::filesystem::path& folder);
  // Returns whether a file was double-clicked.
  bool list();
  bool accept();

  Task task_{"", "", {}, {}};
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  Entry name_;
  SavedFormat format_ = saved_formats().front();  // for a name without an ending
  bool wants_focus_ = false;
};

}  // namespace warpbrot::explorer
