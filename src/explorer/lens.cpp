#include "explorer/lens.h"

#include "lab/heatmap.h"
#include "lab/kernel_model.h"
#include "render/pipeline.h"

namespace warpbrot::explorer {

LensReading read_lens(const Canvas& canvas, const LensSettings& settings, Precision precision, Engine* gpu,
                      int multiprocessors, Progress& progress) {
  const View& view = canvas.recipe().view;
  LensReading reading{canvas.recipe(), settings, canvas.picture(), {}, {}, std::nullopt};
  reading.counts.width = view.width;
  reading.counts.height = view.height;
  reading.counts.count = canvas.centres().count;
  lab::overlay_heat(reading.picture, reading.counts, view.iterations, settings.warp,
                    settings.kernel == Kernel::branchless);
  progress.throw_if_cancelled();

  // `refill` has no shape: its lanes take pixels from anywhere.
  const BlockShape block = settings.kernel == Kernel::refill
                               ? info(Kernel::refill).block
                               : BlockShape{settings.warp.width, 4 * settings.warp.height};
  const Method method{precision, settings.kernel, false, block};
  reading.slots = lab::predict_kernel(method, block, canvas.grid(), reading.counts, multiprocessors);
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
