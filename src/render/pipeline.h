// Recipe to pixels. Any patch of the image gives the same pixels as it has in the whole.
#pragma once

#include "colour/colours.h"
#include "deep/grid_maker.h"
#include "model/engine.h"
#include "model/image.h"
#include "model/recipe.h"

namespace warpbrot {

inline Patch whole(const View& view) {
  return {0, 0, view.width, view.height};
}

class Pipeline {
 public:
  Pipeline(const Recipe& recipe, const Method& method, const GridMaker& grid_maker);

  // The samples that render() takes for each pixel, for Progress::begin.
  [[nodiscard]] std::uint64_t samples_per_pixel(bool with_counts) const;

  // `centres`, if not empty, receives the field at the centre of each pixel. With `rgb` empty, that is all
  // that is computed.
  StageTimes render(Engine& engine, const Patch& patch, const RgbSpan& rgb, const FieldSpan& centres,
                    Progress& progress) const;

 private:
  [[nodiscard]] bool has_one_sample() const { return layers_.size() == 1 && adaptive_samples_ == 0; }

  View view_;
  Method method_;
  Colours colours_;
  double calm_cycles_ = 0;
  Grid centre_grid_;
  int adaptive_samples_;
  std::vector<Layer> layers_;
};

// Conveniences for whole pictures that fit in memory. They take what they can from `earlier`.
Image render_image(const Recipe& recipe, const Method& method, Engine& engine, Progress& progress,
                   const GridMaker& earlier = {});
Field render_field(const View& view, const Method& method, Channels channels, Engine& engine,
                   Progress& progress, const GridMaker& earlier = {});

}  // namespace warpbrot
