// The flags that say how a film moves.
#pragma once

#include <optional>
#include <vector>

#include "cli/command.h"
#include "jobs/film_path.h"

namespace warpbrot::cli {

class MotionFlags {
 public:
  Options options();

  [[nodiscard]] double fps() const;
  // Prints a note for each thing in which the places had to be made alike.
  [[nodiscard]] FilmPath path(std::vector<Recipe> places) const;
  // As FilmOrder has it.
  [[nodiscard]] std::optional<ZoomPath> released_path(const std::vector<Recipe>& places) const;

 private:
  [[nodiscard]] Pace pace(std::size_t places) const;
  [[nodiscard]] ZoomPath zoom_into(const Recipe& place, bool turned_first) const;
  [[nodiscard]] Tour tour_of(std::vector<Recipe> places) const;

  Text frames_, duration_, fps_, from_zoom_, ease_, turn_, hold_, cycle_;
};

}  // namespace warpbrot::cli
