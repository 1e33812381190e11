#include "jobs/film_engine.h"

#include <utility>

#include "render/census.h"
#include "render/precision_choice.h"

namespace warpbrot {

FilmEngine::FilmEngine(Plan& plan, const EngineOptions& options, std::vector<Recipe> deepest,
                       std::optional<std::size_t> planned)
    : plan_(plan), options_(options), deepest_(std::move(deepest)), references_(deepest_.size()) {
  if (planned) references_[*planned] = plan.grid_maker;
}

Method FilmEngine::method_for(const GridMaker& grids) const {
  return options_.method(plan_.engine->backend(), grids.precision());
}

Precision FilmEngine::precision_for(const View& view, std::optional<Precision> forced) const {
  return choose_precision(view, forced, plan_.slow_f64).precision;
}

const GridMaker& FilmEngine::reference_of(std::size_t place, Progress& progress) {
  if (!references_[place]) references_[place] = grids_alone(deepest_[place], progress);
  return *references_[place];
}

GridMaker FilmEngine::grids_at(std::size_t place, const View& view, Progress& progress) {
  const Precision precision = precision_for(view, deepest_[place].precision);
  return (is_perturbed(precision) ? reference_of(place, progress) : plan_.grid_maker)
      .shallower(view, precision);
}

GridMaker FilmEngine::grids_alone(const Recipe& recipe, Progress& progress) const {
  const Precision precision = precision_for(recipe.view, recipe.precision);
  options_.require_kernel_for(recipe.view.formula(), precision);
  return {recipe.view, precision, progress, plan_.grid_maker.afresh()};
}

Census FilmEngine::census_at(std::size_t place, const Recipe& recipe, Progress& progress) {
  // The census sees only the start of the reference that this view needs, and never pairs of floats, so it
  // is the same on every card.
  View square = recipe.view;
  square.width = square.height = static_cast<int>(nominal_height);
  const Precision precision = choose_precision(square, recipe.precision).precision;
  GridMaker grids = plan_.grid_maker.afresh();
  if (is_perturbed(precision) && reference_of(place, progress).reference())
    grids = reference_of(place, progress).shallower(square, precision);
  return take_census(recipe, plan_, grids, progress);
}

}  // namespace warpbrot
