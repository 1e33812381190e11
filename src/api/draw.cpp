#include "api/draw.h"

#include "render/census.h"
#include "render/pipeline.h"
#include "render/plan.h"

namespace warpbrot::api {
namespace {

// It also chooses the limit, if that was left open.
Plan plan_for(Settings& settings, Progress& progress) {
  const std::optional<std::string> gave_up =
      settings.automatic_iterations ? choose_iterations(settings.recipe, settings.engine, progress)
                                    : std::nullopt;
  Plan plan = make_plan(settings.recipe, settings.engine, progress);
  if (gave_up) plan.warnings.push_back(*gave_up);
  return plan;
}

}  // namespace

Drawn draw(Settings settings, std::uint64_t* counts, std::uint8_t* rgb, Progress& progress) {
  Recipe& recipe = settings.recipe;
  const Patch patch = whole(recipe.view);
  const auto width = static_cast<std::size_t>(recipe.view.width);

  const Plan plan = plan_for(settings, progress);
  if (rgb != nullptr) fit_colours(recipe, plan, progress);
  const Pipeline pipeline(recipe, plan.method, plan.grid_maker);
  progress.begin(patch.size() * (rgb != nullptr ? pipeline.samples_per_pixel(counts != nullptr) : 1));
  pipeline.render(*plan.engine, patch, {rgb, 3 * width}, FieldSpan::of_counts(counts, width), progress);
  return {recipe.view.iterations, plan.warnings};
}

Drawn draw_field(Settings settings, const FieldSpan& field, Progress& progress) {
  const View& view = settings.recipe.view;
  const Plan plan = plan_for(settings, progress);
  progress.begin(whole(view).size());
  plan.engine->run({plan.method,
                    whole(view),
                    {{plan.grid_maker.grid(view), field}},
                    std::nullopt,
                    settings.recipe.style.shading.texture()},
                   progress);
  return {view.iterations, plan.warnings};
}

}  // namespace warpbrot::api
