// The side panel's exports: a picture of any size, or a video.
#pragma once

#include <string>
#include <vector>

#include "explorer/file_kinds.h"
#include "explorer/session.h"
#include "explorer/ui/commands.h"
#include "explorer/ui/widgets.h"

namespace warpbrot::explorer {

class ExportTab {
 public:
  void build(Desk desk);
  // Of what would be exported from this view.
  [[nodiscard]] Size size(const View& view) const;
  // A tour does not: each of its bookmarks keeps its height, as on the command line.
  [[nodiscard]] bool crops_the_view() const { return !is_video_ || !is_tour_; }

 private:
  struct Output {
    std::size_t preset;  // past the table for a size that was typed
    Size typed;
    int samples;
    Entry file;
    std::string ending = {};  // the last that the name had

    // Throws InputError.
    [[nodiscard]] std::filesystem::path path() const { return completed(typed_path(file.text), ending); }
  };

  void size_controls(Output& output, const View& view);
  void file_controls(Desk desk, Output& output);
  void picture(Desk desk, const Recipe& recipe);
  void video(Desk desk, const Recipe& recipe);
  void tour_stops(const Session& session);

  bool is_video_ = false;
  Output picture_{1, {}, 4, {"warpbrot.png"}};
  Output video_{5, {}, 2, {"warpbrot.mp4"}};
  TextField size_field_;
  TextField seconds_field_;
  std::optional<double> seconds_;  // empty to suit the depth
  int fps_ = 30;
  bool is_tour_ = false;
  std::optional<bool> fits_colours_;  // empty to fit them unless the density was set by hand
  std::vector<std::string> stops_;    // bookmarks' names, in the order in which they were ticked
};

}  // namespace warpbrot::explorer
