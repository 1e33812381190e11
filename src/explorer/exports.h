// What the window's exports are: their crop, their orders and their commands.
#pragma once

#include <string>
#include <vector>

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

  bool operator==(const Video&) const = default;
};

// A job's notes are about back ends and work folders, which the window has no use for.
class WarningKeeper final : public Listener {
 public:
  void note(std::string_view /*text*/) override {}
  void warn(std::string_view text) override { warnings.emplace_back(text); }
  void stage(const std::string& /*label*/, const std::function<void()>& work) override { work(); }

  std::vector<std::string> warnings;
};

}  // namespace warpbrot::explorer
