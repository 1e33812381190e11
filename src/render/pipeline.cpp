#include "render/pipeline.h"

#include "model/geometry.h"

namespace warpbrot {

Pipeline::Pipeline(const Recipe& recipe, const Method& method, const GridMaker& grid_maker)
    : view_(recipe.view),
      method_(method),
      colours_(recipe.style),
      centre_grid_(grid_maker.grid(recipe.view)),
      adaptive_samples_(!recipe.adaptive     ? 0
                        : recipe.samples > 1 ? recipe.samples
                                             : 16) {
  if (recipe.adaptive) {
    calm_cycles_ = colours_.calm_cycles();
    layers_.push_back({centre_grid_, {}});
    return;
  }
  for (const PixelOffset& offset : sample_offsets(recipe.samples)) {
    layers_.push_back({grid_maker.grid(recipe.view, offset), {}});
  }
}

std::uint64_t Pipeline::samples_per_pixel(bool with_counts) const {
  return layers_.size() + (with_counts && !has_one_sample() ? 1 : 0);
}

StageTimes Pipeline::render(Engine& engine, const Patch& patch, const RgbSpan& rgb, const FieldSpan& centres,
                            Progress& progress) const {
  if (rgb.pixels == nullptr)
    return engine.run({method_, patch, {{centre_grid_, centres}}, std::nullopt}, progress);
  Job job{method_, patch, layers_, Colouring{colours_.shader(view_), rgb}};
  job.adaptive_samples = adaptive_samples_;
  job.colouring->shader.calm_cycles = calm_cycles_;
  // A lone sample lies at the centre; several lie around it.
  if (has_one_sample()) job.layers.front().keep = centres;
  StageTimes times = engine.run(job, progress);
  if (!has_one_sample() && centres.count != nullptr) {
    times += engine.run({method_, patch, {{centre_grid_, centres}}, std::nullopt}, progress);
  }
  return times;
}

Image render_image(const Recipe& recipe, const Method& method, Engine& engine, Progress& progress,
                   const GridMaker& earlier) {
  Image image(recipe.view.width, recipe.view.height);
  const Pipeline pipeline(recipe, method, GridMaker(recipe.view, method.precision, progress, earlier));
  progress.begin(whole(recipe.view).size() * pipeline.samples_per_pixel(false));
  pipeline.render(engine, whole(recipe.view), image.span(), {}, progress);
  return image;
}

Field render_field(const View& view, const Method& method, Channels channels, Engine& engine,
                   Progress& progress, const GridMaker& earlier) {
  Field field(view.width, view.height, channels);
  const Grid grid = GridMaker(view, method.precision, progress, earlier).grid(view);
  progress.begin(whole(view).size());
  engine.run({method, whole(view), {{grid, field.span()}}, std::nullopt}, progress);
  return field;
}

}  // namespace warpbrot
