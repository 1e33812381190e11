// The passes of a perturbed view. A pixel's moves cannot be known beforehand, so the host looks after each
// pass.
#include <algorithm>
#include <utility>

#include "gpu/pass_runner.h"

namespace warpbrot::gpu {

void PassRunner::run_deep_passes(kernels::Pass pass, const LaunchBudget& budget, Progress& progress,
                                 const PassOptions& options) {
  pass.tables = tables_.of(pass.grid.tables, device_.index, stream_, progress);
  pass.ordering = {buckets_.data(), bucket_sizes_.data(), order_.data()};
  const bool is_fast = pass.method.kernel == Kernel::fast;
  auto* launch = is_fast ? kernels::launch_deep_fast : kernels::launch_deep_divergent;
  const bool is_classic = pass.grid.formula.is_classic();
  if (!is_classic) launch = kernels::launch_deep_formula;
  BatchProgress batch(progress, pass.patch.size(), 1);
  for (std::size_t number = 0; pass.most_pixels > 0; ++number) {
    pass.steps = budget.steps_for(pass.most_pixels);
    // Most pixels need few moves, so the rest are repacked early. Then the passes double.
    constexpr int first_moves = 1024;
    if (is_fast) pass.steps = std::min(pass.steps, first_moves << std::min<std::size_t>(number, 20));
    pass.is_ordered = number > 0 && is_fast;
    if (pass.is_ordered) {
      fill_bytes(bucket_sizes_.data(), bucket_sizes_.size(), 0, stream_);
      check(kernels::launch_ordering(pass.ordering, pass.most_pixels, stream_.get()), "launching a kernel");
    }
    pass.counters = zeroed_counters(number);
    check(launch(pass), "launching a kernel");
    if (options.after_launch) options.after_launch();
    pass.queue_length = &pass.counters->survivors;
    pass.queue = std::exchange(pass.next_queue, queues_[number % 2].data());
    copy(pass.counters, counted_.data(), 1, stream_);
    stream_.wait();
    pass.most_pixels = counted_.data()->survivors;
    const bool most_step = counted_.data()->steppers > pass.most_pixels / 2;
    if (is_fast && is_classic) launch = most_step ? kernels::launch_deep_lockstep : kernels::launch_deep_fast;
    batch.update(pass.most_pixels, 0);
  }
}

}  // namespace warpbrot::gpu
