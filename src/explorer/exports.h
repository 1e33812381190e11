// What the window's exports are: their crop, their orders and commands, and how long they will take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explorer/side_task.h"
#include "io/locations/bookmarks.h"
#include "jobs/film_job.h"

namespace warpbrot::explorer {

// The largest frame of this shape that fits the view, in the view's pixels. They share their centre.
PixelOffset crop_within(const View& view, Size shape);
// What that frame shows, at this size.
Recipe cropped_to(Recipe recipe, Size size);

struct Video {
  Recipe view;                  // the end of a zoom; of a tour, it gives only the size and the samples
  std::vector<Bookmark> stops;  // none, or at least two
  double seconds = 10;
  int fps = 30;
  std::string output;
  // Whether a zoom's mapping is fitted to all of its frames. A deep view's own leaves the first ones flat.
  bool fits_colours = false;

  // At two doublings a second, with a rest at each stop.
  [[nodiscard]] double usual_seconds() const;
  // Both throw InputError. The command makes the same film as the order.
  [[nodiscard]] FilmOrder order(const EngineOptions& engine) const;
  [[nodiscard]] std::string command() const;
};

// As exact as an estimate deserves: "40 s", "12 min", "3.5 h".
std::string rough_duration(double seconds);

// Times a small copy of a picture, beside the window.
class ExportClock {
 public:
  // Empty until the trial is over. A trial starts only if the window is `at_rest`.
  std::optional<double> seconds_for(const Recipe& recipe, const EngineOptions& engine, bool at_rest);
  // Once a frame. It gives up a trial that the last frame did not ask about.
  void advance();
  [[nodiscard]] bool busy() const { return trial_.has_value(); }

 private:
  std::optional<Recipe> tried_;
  std::optional<double> seconds_;
  bool is_wanted_ = false;
  std::optional<SideTask<double>> trial_;
};

}  // namespace warpbrot::explorer
