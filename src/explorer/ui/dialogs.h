// The dialogs that take the whole window's attention, one at a time.
#pragma once

#include "explorer/session.h"
#include "explorer/ui/commands.h"
#include "explorer/ui/file_dialog.h"

namespace warpbrot::explorer {

class Dialogs {
 public:
  void ask_for_place();
  void open_file(Session& session);
  void load_colours(Session& session, bool whole_style);
  void save_as(Session& session);
  // For a file that is made later.
  void pick_name(const std::string& name, FileKind kind, const std::function<void(const std::string&)>& take);

  [[nodiscard]] bool is_open(const Session& session) const {
    return open_ != Kind::none || session.overwrite || session.entry_choice;
  }
  void close(Session& session);
  void close_all(Session& session) {
    close(session);
    session.entry_choice.reset();
    open_ = Kind::none;
  }
  void build(Desk desk);

 private:
  enum class Kind { none, place, file };

  void browse(FileDialog::Task task);
  void place(Session& session);
  void question(Session& session);
  void entries(Session& session);

  Kind open_ = Kind::none;
  FileDialog files_;
  Entry place_;
  Entry entry_;
  bool wants_focus_ = false;
};

}  // namespace warpbrot::explorer
