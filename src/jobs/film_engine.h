// What iterates for a film: one engine, and for each place a reference orbit that is computed when first
// needed.
#pragma once

#include <optional>
#include <vector>

#include "render/plan.h"

namespace warpbrot {

class FilmEngine {
 public:
  // `deepest` has a view for each place, whose reference serves all its others. `planned` is the one that
  // `plan` was made for, if any. The plan must outlive this.
  FilmEngine(Plan& plan, const EngineOptions& options, std::vector<Recipe> deepest,
             std::optional<std::size_t> planned);

  [[nodiscard]] Engine& engine() const { return *plan_.engine; }
  // For a job that iterates nothing.
  [[nodiscard]] Method any_method() const { return plan_.method; }
  [[nodiscard]] Method method_for(const GridMaker& grids) const;

  // For a view with the place's centre, on its reference.
  GridMaker grids_at(std::size_t place, const View& view, Progress& progress);
  // On a reference of its own, as `render` has.
  [[nodiscard]] GridMaker grids_alone(const Recipe& recipe, Progress& progress) const;
  // Of a recipe with the place's centre.
  Census census_at(std::size_t place, const Recipe& recipe, Progress& progress);

 private:
  [[nodiscard]] Precision precision_for(const View& view, std::optional<Precision> forced) const;
  const GridMaker& reference_of(std::size_t place, Progress& progress);

  Plan& plan_;
  EngineOptions options_;
  std::vector<Recipe> deepest_;
  std::vector<std::optional<GridMaker>> references_;
};

}  // namespace warpbrot
