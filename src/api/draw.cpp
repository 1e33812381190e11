#include "api/draw.h"

#include "core/memory.h"
#include "render/pipeline.h"

namespace warpbrot::api {

Drawn draw(Settings settings, std::uint64_t* counts, std::uint8_t* rgb, Progress& progress) {
  Recipe& recipe = settings.recipe;
  const Patch patch = whole(recipe.view);
  const auto width = static_cast<std::size_t>(recipe.view.width);

  // The pipeline always colours, so counts alone get the cheapest colours and a place to put them.
  std::vector<std::uint8_t> unwanted;
  if (rgb == nullptr) {
    require_memory(3 * static_cast<double>(patch.size()), "the render");
    unwanted.resize(3 * patch.size());
    rgb = unwanted.data();
    recipe.samples = 1;
    recipe.style.edges = recipe.style.light = 0;
  }

  if (settings.automatic_iterations) choose_iterations(recipe, settings.engine, progress);
  const Plan plan = make_plan(recipe, settings.engine);
  const Pipeline pipeline(recipe, plan.method);
  progress.begin(patch.size() * pipeline.samples_per_pixel(counts != nullptr));
  pipeline.render(*plan.engine, patch, {rgb, 3 * width}, {.count = counts, .pitch = width}, progress);
  return {recipe.view.iterations, plan.warnings};
}

}  // namespace warpbrot::api
