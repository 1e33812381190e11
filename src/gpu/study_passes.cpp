// The passes of the second walk along the orbits.
#include <algorithm>
#include <utility>

#include "gpu/pass_runner.h"
#include "kernels/colour/studies.h"

namespace warpbrot::gpu {

void PassRunner::study(Precision precision, const Grid& grid, const Patch& patch, const FieldSpan& field,
                       const Texture& texture, const Progress& progress, const PassOptions& options) {
  constexpr int band_pixels = 1 << 19;  // bounds the queues
  constexpr int steps_in_a_leg = 4;     // by their time
  const int rows = std::clamp(band_pixels / patch.width, 1, patch.height);
  for (auto& queue : queues_) queue.reserve(kernels::study_bytes * rows * patch.width);
  arena_.share_among(queues_[0], queues_[1]);

  kernels::StudyPass pass{};
  pass.precision = precision;
  pass.grid = grid;
  pass.texture = texture;
  if (is_perturbed(precision)) {
    pass.tables = tables_.of(grid.tables, device_.index, stream_, progress);
    if (milestones_.update(grid.tables, texture, progress)) {
      device_milestones_.reserve(milestones_.all().size());
      copy(milestones_.all().data(), device_milestones_.data(), milestones_.all().size(), stream_);
    }
    pass.milestones = device_milestones_.data();
  }

  const LaunchBudget budget(device_, grid.formula, is_perturbed(precision) ? precision : Precision::f64,
                            Channels::tracked(), options.launch_seconds);
  for (const Channels channels : {Channels(Channel::texture), cycle_channels}) {
    for (int row = 0; field.channels().has(channels) && row < patch.height; row += rows) {
      pass.patch = patch.part(0, row, patch.width, std::min(rows, patch.height - row));
      pass.field = field.from(0, row).limited_to(channels);
      pass.pixels = static_cast<unsigned>(pass.patch.size());
      pass.queue = nullptr;
      for (std::size_t number = 0; pass.pixels > 0; ++number) {
        progress.throw_if_cancelled();
        // Most pixels need few legs, so the rest are repacked early.
        pass.legs = std::clamp(budget.steps_for(pass.pixels) / steps_in_a_leg, 1,
                               256 << std::min<std::size_t>(number, 20));
        pass.next_queue = queues_[number % 2].data();
        kernels::PassCounters* const counters = zeroed_counters(number);
        pass.survivors = &counters->survivors;
        check(kernels::launch_study(pass, stream_.get()), "launching a kernel");
        if (options.after_launch) options.after_launch();
        copy(counters, counted_.data(), 1, stream_);
        stream_.wait();
        pass.pixels = counted_.data()->survivors;
        pass.queue = pass.next_queue;
      }
    }
  }
}

}  // namespace warpbrot::gpu
