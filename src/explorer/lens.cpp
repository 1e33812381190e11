#include "explorer/lens.h"

#include <algorithm>

#include "lab/report/heatmap.h"
#include "render/pipeline.h"
#include "simt/kernel_model.h"

namespace warpbrot::explorer {
namespace {

Method modelled_method(const Canvas& canvas, const LensSettings& settings) {
  const Precision precision = canvas.precision();
  const Kernel kernel = can_draw(settings.kernel, canvas.recipe().view.formula(), precision)
                            ? settings.kernel
                            : Kernel::divergent;
  // `refill` has no shape: its lanes take pixels from anywhere.
  const BlockShape block = kernel == Kernel::refill
                               ? info(Kernel::refill).block
                               : BlockShape{settings.warp.width, 4 * settings.warp.height};
  return {precision, kernel, is_perturbed(precision), block};
}

// With the heat of `counts`, and no figures yet.
LensReading heat_map_of(const Canvas& canvas, const LensSettings& settings, Field counts) {
  const std::uint64_t most_steps =
      is_perturbed(canvas.precision()) ? std::ranges::max(counts.count) : canvas.recipe().view.iterations;
  LensReading reading{canvas.recipe(), settings, canvas.picture(), std::move(counts), most_steps, {}, {}};
  lab::overlay_heat(reading.picture, reading.counts, most_steps, settings.warp,
                    modelled_method(canvas, settings).kernel == Kernel::branchless);
  return reading;
}

LensReading whole_reading(const Canvas& canvas, const LensSettings& settings, Field counts,
                          int multiprocessors) {
  LensReading reading = heat_map_of(canvas, settings, std::move(counts));
  const Method method = modelled_method(canvas, settings);
  reading.slots = simt::predict_kernel(method, *method.block, canvas.grid(), reading.counts, multiprocessors);
  return reading;
}

LensReading sampled_reading(const Canvas& canvas, const LensSettings& settings, const WarpSampler& sampler) {
  LensReading reading = heat_map_of(canvas, settings, sampler.spread());
  reading.counts = sampler.moves();
  reading.slots = sampler.slots();
  reading.share_sampled = sampler.share();
  reading.stride = sampler.stride();
  return reading;
}

double time_on_gpu(const Canvas& canvas, const LensSettings& settings, Engine& gpu, Progress& progress) {
  const Job job{
      modelled_method(canvas, settings), whole(canvas.recipe().view), {{canvas.grid(), {}}}, std::nullopt};
  // A kernel's first launch also loads it.
  constexpr double worth_repeating_ms = 200;
  const double first_ms = gpu.run(job, progress).iterate_ms;
  return first_ms < worth_repeating_ms ? gpu.run(job, progress).iterate_ms : first_ms;
}

}  // namespace

bool Lens::has_read(const View& view, const LensSettings& settings) const {
  return reading_ && reading_->recipe.view == view && reading_->settings == settings;
}

bool Lens::has_work(const View& view, const LensSettings& settings, bool has_gpu) const {
  return !has_read(view, settings) || reading_->share_sampled < 1 || reading_->ms.has_value() != has_gpu;
}

bool Lens::work(const Canvas& canvas, const LensSettings& settings, const Engines& engines,
                Progress& progress) {
  const View& view = canvas.recipe().view;
  const bool is_quick = canvas.whole_picture_ms() < patience_ms_ / 4;
  const bool is_shown = has_read(view, settings);
  Field counts;
  if (!is_perturbed(canvas.precision())) {
    counts = Field(view.width, view.height);
    counts.count = canvas.centres().count;
  } else if (reading_ && reading_->recipe.view == view && reading_->share_sampled == 1) {
    counts = reading_->counts;
  } else if (engines.gpu != nullptr && (is_quick || is_shown)) {
    counts = simt::moves_of(view, canvas.grid(), canvas.precision(), *engines.gpu, progress);
  } else {
    return sample(canvas, settings, engines, progress);
  }
  LensReading reading = whole_reading(canvas, settings, std::move(counts), engines.multiprocessors);
  // The map does not wait for a slow kernel to be timed.
  if (engines.gpu != nullptr && (is_quick || (is_shown && reading_->share_sampled == 1)))
    reading.ms = time_on_gpu(canvas, settings, *engines.gpu, progress);
  reading_ = std::make_shared<LensReading>(std::move(reading));
  sampler_.reset();
  return true;
}

bool Lens::sample(const Canvas& canvas, const LensSettings& settings, const Engines& engines,
                  Progress& progress) {
  const View& view = canvas.recipe().view;
  if (!sampler_ || !sampler_->is_of(view, settings.warp)) {
    sampler_.emplace(view, canvas.grid(), canvas.precision(), settings.warp);
    since_reading_ = {};
  }
  if (!sampler_->work(engines.cpu, progress)) return false;
  const bool is_whole = sampler_->share() == 1;
  if (!is_whole && since_reading_.ms() + sampler_->next_round_ms() < patience_ms_) return false;
  reading_ = std::make_shared<LensReading>(
      is_whole ? whole_reading(canvas, settings, sampler_->moves(), engines.multiprocessors)
               : sampled_reading(canvas, settings, *sampler_));
  since_reading_ = {};
  if (is_whole) sampler_.reset();
  return true;
}

}  // namespace warpbrot::explorer
