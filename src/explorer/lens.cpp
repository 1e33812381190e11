#include "explorer/lens.h"

#include "lab/report/heatmap.h"
#include "render/pipeline.h"
#include "simt/kernel_model.h"

namespace warpbrot::explorer {

LensReading read_lens(const Canvas& canvas, const LensSettings& settings, Engine& cpu, Engine* gpu,
                      int multiprocessors, Progress& progress) {
  const View& view = canvas.recipe().view;
  LensReading reading{canvas.recipe(), settings, canvas.picture(), {}, view.iterations, {}, std::nullopt};
  const Precision precision = canvas.precision();
  const Kernel kernel =
      can_draw(settings.kernel, view.formula(), precision) ? settings.kernel : Kernel::divergent;
  if (is_perturbed(precision)) {
    reading.counts = simt::moves_of(view, canvas.grid(), precision, gpu != nullptr ? *gpu : cpu, progress);
    reading.most_steps = *std::max_element(reading.counts.count.begin(), reading.counts.count.end());
  } else {
    reading.counts = Field(view.width, view.height);
    reading.counts.count = canvas.centres().count;
  }
  lab::overlay_heat(reading.picture, reading.counts, reading.most_steps, settings.warp,
                    kernel == Kernel::branchless);
  progress.throw_if_cancelled();

  // `refill` has no shape: its lanes take pixels from anywhere.
  const BlockShape block = kernel == Kernel::refill
                               ? info(Kernel::refill).block
                               : BlockShape{settings.warp.width, 4 * settings.warp.height};
  const Method method{precision, kernel, is_perturbed(precision), block};
  reading.slots = simt::predict_kernel(method, block, canvas.grid(), reading.counts, multiprocessors);
  if (gpu == nullptr) return reading;
  const auto timed = [&] {
    return gpu->run({method, whole(view), {{canvas.grid(), {}}}, std::nullopt}, progress).iterate_ms;
  };
  // A kernel's first launch also loads it.
  constexpr double worth_repeating_ms = 200;
  reading.ms = timed();
  if (reading.ms < worth_repeating_ms) reading.ms = timed();
  return reading;
}

}  // namespace warpbrot::explorer
