#include "api/draw.h"

#include "render/census.h"
#include "render/pipeline.h"
#include "render/plan.h"

namespace warpbrot::api {

Drawn draw(Settings settings, std::uint64_t* counts, std::uint8_t* rgb, Progress& progress) {
  Recipe& recipe = settings.recipe;
  const Patch patch = whole(recipe.view);
  const auto width = static_cast<std::size_t>(recipe.view.width);

  const std::optional<std::string> gave_up =
      settings.automatic_iterations ? choose_iterations(recipe, settings.engine, progress) : std::nullopt;
  Plan plan = make_plan(recipe, settings.engine, progress);
  if (gave_up) plan.warnings.push_back(*gave_up);
  if (rgb != nullptr) fit_colours(recipe, plan, progress);
  const Pipeline pipeline(recipe, plan.method, plan.grid_maker);
  progress.begin(patch.size() * (rgb != nullptr ? pipeline.samples_per_pixel(counts != nullptr) : 1));
  pipeline.render(*plan.engine, patch, {rgb, 3 * width}, FieldSpan::of_counts(counts, width), progress);
  return {recipe.view.iterations, plan.warnings};
}

}  // namespace warpbrot::api
