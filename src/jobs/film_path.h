// All that decides a film's frames: a zoom into one place or a tour of several, and the turning of the
// palette.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "jobs/tour.h"
#include "jobs/zoom_path.h"

namespace warpbrot {

struct FilmPath {
  std::variant<ZoomPath, Tour> motion;
  double cycles = 0;  // that the palette goes round

  [[nodiscard]] int frames() const;
  [[nodiscard]] std::span<Recipe> places();
  [[nodiscard]] std::span<const Recipe> places() const;
  // It has the size and the samples of every frame.
  [[nodiscard]] const Recipe& last() const { return places().back(); }

  [[nodiscard]] Shot shot(int index) const;
  // The plain zoom on whose frames a place's limit and colours must work.
  [[nodiscard]] ZoomPath approach(std::size_t place) const;
  // Work is known by this, so a plain zoom's never changes.
  [[nodiscard]] std::string text() const;
};

}  // namespace warpbrot
