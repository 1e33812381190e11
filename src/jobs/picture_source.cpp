#include "jobs/picture_source.h"

#include <memory>

#include "model/geometry.h"
#include "render/pipeline.h"

namespace warpbrot {

PictureSource iterating_source(const Recipe& recipe, const Plan& plan) {
  const auto pipeline = std::make_shared<const Pipeline>(recipe, plan.method, plan.grid_maker);
  const auto render = [=, &plan, colours = std::optional<Colours>(), layers = std::vector<Layer>()](
                          const Patch& patch, const PictureTargets& to, Progress& progress) mutable {
    if (to.samples.empty()) return pipeline->render(*plan.engine, patch, to.rgb, to.centres, progress);
    if (!colours) {
      colours.emplace(recipe.style);
      for (const PixelOffset& offset : sample_offsets(recipe.samples))
        layers.push_back({plan.grid_maker.grid(recipe.view, offset)});
    }
    for (std::size_t i = 0; i < layers.size(); ++i) layers[i].keep = to.samples[i];
    StageTimes times = plan.engine->run(
        {plan.method, patch, layers, Colouring{colours->shader(recipe.view), to.rgb}}, progress);
    // A lone sample lies at the centre; several lie around it.
    if (layers.size() == 1)
      copy_field(to.samples.front(), to.centres, patch.width, patch.height);
    else if (to.centres.count != nullptr)
      times += pipeline->render(*plan.engine, patch, {}, to.centres, progress);
    return times;
  };
  return {[pipeline](bool with_counts) { return pipeline->samples_per_pixel(with_counts); }, render};
}

}  // namespace warpbrot
