// Draws any frame of a film: from keyframes or alone, in one style or between two.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "jobs/film_colours.h"
#include "jobs/keyframes.h"

namespace warpbrot {

class Camera {
 public:
  // Without `ladders`, each frame is what `render` draws. `store` may be null. All must outlive this.
  Camera(std::span<const Ladder> ladders, std::span<const Recipe> places, FilmEngine& engine,
         FieldStore* store)
      : ladders_(ladders), places_(places), engine_(engine), store_(store) {}

  // Whether the store has a file for each field that the shot takes from its own place.
  static bool is_stored(const Shot& shot, std::span<const Ladder> ladders, const FieldStore& store);

  void draw(const Shot& shot, const Look& look, Image& image, Progress& progress);

 private:
  [[nodiscard]] FieldKind own_kind(std::size_t place) const;
  [[nodiscard]] FieldKind kind_for(std::size_t place, const Style& style) const;
  void draw_from_keyframes(const Shot& shot, const Recipe& recipe, Image& image, Progress& progress);
  void draw_alone(const Shot& shot, const Recipe& recipe, Image& image, Progress& progress);
  const GridMaker& grids_of(const Shot& shot, const Recipe& recipe, Progress& progress);

  std::span<const Ladder> ladders_;
  std::span<const Recipe> places_;
  FilmEngine& engine_;
  FieldStore* store_;
  // The place's own, and those for a neighbour's style that needs other channels.
  std::array<std::optional<Keyframes>, 2> keyframes_;
  // Of the last frame that was drawn alone, for its other style and for the rest of a hold.
  std::optional<GridMaker> grids_;
  int grids_frame_ = -1;
};

}  // namespace warpbrot
