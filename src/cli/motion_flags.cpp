#include "cli/motion_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "cli/console.h"
#include "numbers/big_float.h"

namespace warpbrot::cli {

Options MotionFlags::options() {
  return {{"--frames", &frames_, "N", "the length in frames", "Motion"},
          {"--duration", &duration_, "SECONDS", "or in seconds (two doublings a second)", "Motion"},
          {"--fps", &fps_, "N", "frames a second (30)", "Motion"},
          {"--from-zoom", &from_zoom_, "Z",
           "the first frame's zoom (the whole set, or the first of several places)", "Motion"},
          {"--hold", &hold_, "SECONDS[,...]",
           "how long to rest at every place, or at each (0, or 1 for several)", "Motion"},
          {"--ease", &ease_, "NAME", names_in(easings) + " (none, but soft starts and stops between places)",
           "Motion"},
          {"--turn", &turn_, "DEGREES", "how far the camera turns on the way (0)", "Motion"},
          {"--cycle", &cycle_, "CYCLES", "how often the palette goes round in the whole film (0)", "Motion"}};
}

double MotionFlags::fps() const {
  return parse_real(fps_.value_or("30"), "--fps", 0.01, 1000);
}

Pace MotionFlags::pace(std::size_t places) const {
  Pace pace{.fps = fps()};
  if (ease_) pace.easing = named(easings, *ease_, "easing");
  if (turn_) pace.turn = parse_degrees(*turn_, "--turn");
  if (frames_ && duration_) throw InputError("--frames and --duration both set the length: give one");
  if (frames_) pace.frames = static_cast<int>(parse_whole(*frames_, "--frames", 1, most_frames));
  if (duration_) {
    const double frames =
        std::max(1.0, std::round(parse_real(*duration_, "--duration", 0.001, 1e6) * pace.fps));
    require_frames_within_limit(frames);
    pace.frames = static_cast<int>(frames);
  }
  pace.holds.resize(places);
  if (!hold_) return pace;
  const std::vector<std::string_view> holds = split(*hold_, ',');
  if (holds.size() != 1 && holds.size() != places)
    throw InputError(
        fmt::format("--hold takes one time, or one for each place: {} and not {}", places, holds.size()));
  for (std::size_t i = 0; i < places; ++i)
    pace.holds[i] = parse_real(trimmed(holds[i % holds.size()]), "--hold", 0, 1e6);
  return pace;
}

ZoomPath MotionFlags::zoom_into(const Recipe& place, bool turned_first) const {
  const Pace given = pace(1);
  View first = place.view;
  if (turned_first) first.rotation -= given.turn;
  const Decimal first_zoom =
      from_zoom_ ? parse_zoom(*from_zoom_, "--from-zoom") : zoom_showing_whole_set(first);
  const double doublings = std::abs(BigFloat(place.view.zoom, 64).log2() - BigFloat(first_zoom, 64).log2());
  const double held = std::round(given.holds.front().value_or(0) * given.fps);
  const double frames = given.frames
                            ? *given.frames
                            : held + std::max(1.0, std::round(std::max(2.0, doublings / 2) * given.fps));
  require_frames_within_limit(frames);
  if (held >= frames)
    throw InputError(fmt::format("a hold of {:.0f} frames needs a film of more than {:.0f}", held, frames));
  return {place,
          first_zoom,
          static_cast<int>(frames),
          given.easing.value_or(easings.front()),
          given.turn,
          static_cast<int>(held)};
}

Tour MotionFlags::tour_of(std::vector<Recipe> places) const {
  Pace given = pace(places.size());
  const std::vector<std::string> notes = make_alike(places);
  if (from_zoom_) {
    Recipe opening = places.front();
    opening.view.zoom = parse_zoom(*from_zoom_, "--from-zoom");
    places.insert(places.begin(), std::move(opening));
    given.holds.insert(given.holds.begin(), 0.0);
  }
  Tour tour(std::move(places), given);
  for (const std::string& text : notes) note(text);
  return tour;
}

FilmPath MotionFlags::path(std::vector<Recipe> places) const {
  const double cycles = cycle_ ? parse_real(*cycle_, "--cycle", -1e6, 1e6) : 0;
  FilmPath path = places.size() == 1 ? FilmPath{zoom_into(places.front(), true), cycles}
                                     : FilmPath{tour_of(std::move(places)), cycles};
  const auto* zoom = std::get_if<ZoomPath>(&path.motion);
  if (zoom != nullptr && !from_zoom_ && !turn_ && !cycle_ && zoom->frames > 1 &&
      std::abs(BigFloat(zoom->last.view.zoom, 64).log2() - BigFloat(zoom->first_zoom, 64).log2()) < 0.25)
    note(
        "the place is the whole set, so the camera hardly moves: give a deeper one, or --re, --im and "
        "--zoom");
  constexpr double fastest_smooth = 0.25;  // cycles in a frame
  if (std::abs(cycles) > fastest_smooth * path.frames())
    warn(fmt::format("{} cycles in {} frames will flash rather than flow", cycles, path.frames()));
  return path;
}

std::optional<ZoomPath> MotionFlags::released_path(const std::vector<Recipe>& places) const {
  if (places.size() > 1 || hold_ || cycle_) return std::nullopt;
  return zoom_into(places.front(), false);
}

}  // namespace warpbrot::cli
