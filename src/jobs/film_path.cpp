#include "jobs/film_path.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/locations/recipe_text.h"

namespace warpbrot {

int FilmPath::frames() const {
  const auto* zoom = std::get_if<ZoomPath>(&motion);
  return zoom != nullptr ? zoom->frames : std::get<Tour>(motion).frames();
}

std::span<Recipe> FilmPath::places() {
  auto* zoom = std::get_if<ZoomPath>(&motion);
  return zoom != nullptr ? std::span<Recipe>(&zoom->last, 1) : std::get<Tour>(motion).places();
}

std::span<const Recipe> FilmPath::places() const {
  const auto* zoom = std::get_if<ZoomPath>(&motion);
  return zoom != nullptr ? std::span<const Recipe>(&zoom->last, 1) : std::get<Tour>(motion).places();
}

Shot FilmPath::shot(int index) const {
  const auto* zoom = std::get_if<ZoomPath>(&motion);
  if (zoom == nullptr) return std::get<Tour>(motion).shot(index);
  return {zoom->frame(index).view, 0, {}, std::min(index, zoom->frames - zoom->held - 1)};
}

ZoomPath FilmPath::approach(std::size_t place) const {
  const auto* zoom = std::get_if<ZoomPath>(&motion);
  return zoom != nullptr ? *zoom : std::get<Tour>(motion).approach(place);
}

std::string FilmPath::text() const {
  const std::string cycling = cycles != 0 ? fmt::format("{} cycles, ", cycles) : "";
  const auto* zoom = std::get_if<ZoomPath>(&motion);
  if (zoom == nullptr) return cycling + std::get<Tour>(motion).text();
  return fmt::format("{}{}from zoom {}, easing {}, turn {}, to {}", cycling,
                     zoom->held > 0 ? fmt::format("{} held, ", zoom->held) : "", zoom->first_zoom.text(),
                     zoom->easing.name, zoom->turn, recipe_to_text(zoom->last));
}

}  // namespace warpbrot
