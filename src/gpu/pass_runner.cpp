#include "gpu/pass_runner.h"

#include <algorithm>
#include <utility>

#include "base/tiling.h"

namespace warpbrot::gpu {
namespace {

// Counters are cleared a bank at a time, since a clearing costs as much as a short pass. There are
// two banks because a pass reads the counter of the pass before.
constexpr std::size_t counters_per_bank = 16;

cudaError_t launch(const kernels::Pass& pass) {
  if (!pass.grid.formula.is_classic())
    return pass.method.kernel == Kernel::fast ? kernels::launch_fast_formula(pass)
                                              : kernels::launch_divergent_formula(pass);
  switch (pass.method.kernel) {
    case Kernel::divergent:
      return kernels::launch_divergent(pass);
    case Kernel::branchless:
      return kernels::launch_branchless(pass);
    case Kernel::tiled:
      return kernels::launch_tiled(pass);
    case Kernel::unrolled:
      return kernels::launch_unrolled(pass);
    case Kernel::refill:
      return kernels::launch_refill(pass);
    case Kernel::fast:
      return kernels::launch_fast(pass);
    case Kernel::scalar:
    case Kernel::simd:
      break;
  }
  throw Error("a CPU kernel was sent to the GPU");
}

std::size_t survivor_bytes(Formula formula, Precision precision, Channels channels) {
  const auto of_formula = [&]<typename F>(F /*formula*/) {
    return with_tracker<F>(channels, [&]<typename Tracker>(Tracker /*tracker*/) {
      const auto deep = []<typename N>(N /*zero*/) { return sizeof(kernels::DeepSurvivor<N, Tracker>); };
      const auto direct = []<typename T>(T /*zero*/) { return sizeof(kernels::Survivor<T, Tracker>); };
      return is_perturbed(precision) ? with_deep_type(precision, deep) : with_number_type(precision, direct);
    });
  };
  return is_perturbed(precision) ? with_deep_formula(formula, of_formula) : with_formula(formula, of_formula);
}

}  // namespace

PassRunner::PassRunner(Device device, const Stream& stream)
    : device_(std::move(device)), stream_(stream), counters_(2 * counters_per_bank), counted_(1) {}

void PassRunner::iterate(const Method& method, const Grid& grid, const Patch& patch, const FieldSpan& field,
                         Progress& progress, const PassOptions& options) {
  const LaunchBudget budget(device_, grid.formula, method.precision, field.channels(),
                            options.launch_seconds);
  const BlockShape block = method.block.value_or(info(method.kernel).block);

  // Repacking between passes is `fast`'s idea. The other kernels keep their character by running
  // bands of rows to the limit in one pass, as long as a band can still fill the GPU.
  const std::uint64_t first_steps = method.kernel == Kernel::fast ? fast_pass_steps(grid, 0) : grid.limit;
  constexpr std::uint64_t deep_band_pixels = 1 << 20;  // bounds the queues, whose entries are large
  const std::uint64_t pixels =
      is_perturbed(method.precision) ? deep_band_pixels : budget.pixels_for(first_steps);
  const auto rows = static_cast<int>(std::min<std::uint64_t>(pixels / patch.width, patch.height));
  const int band_rows = rows == patch.height || options.order != nullptr
                            ? patch.height
                            : std::max(rows / block.height, 1) * block.height;
  const std::size_t band_pixels = std::size_t{1} * band_rows * patch.width;
  for (auto& queue : queues_)
    queue.reserve(survivor_bytes(grid.formula, method.precision, field.channels()) * band_pixels);
  buckets_.reserve(is_perturbed(method.precision) ? band_pixels : 0);
  order_.reserve(buckets_.size());
  bucket_sizes_.reserve(kernels::Ordering::bucket_count + 1);
  arena_.share_among(queues_[0], queues_[1], buckets_, order_, bucket_sizes_);

  for (int row = 0; row < patch.height; row += band_rows) {
    if (row > 0) stream_.wait();  // so that cancelling never waits for more than one band
    const Patch band = patch.part(0, row, patch.width, std::min(band_rows, patch.height - row));
    run_passes({.method = method,
                .block = block,
                .grid = grid,
                .patch = band,
                .field = field.from(0, row),
                .steps_done = 0,
                .steps = 0,
                .queue = options.order != nullptr ? options.order : queues_[0].data(),
                .queue_length = options.order_length,
                .most_pixels = static_cast<unsigned>(band.size()),
                .next_queue = queues_[1].data(),
                .counters = nullptr,
                .multiprocessors = device_.multiprocessors,
                .tally = options.tally,
                .stream = stream_.get()},
               budget, progress, options);
  }
}

int PassRunner::most_divergent_threads(Precision precision, const Grid& grid, const FieldSpan& field,
                                       const Progress& progress) {
  kernels::Pass pass{};
  pass.method.precision = precision;
  pass.grid = grid;
  pass.field = field;
  if (is_perturbed(precision)) pass.tables = tables_.of(grid.tables, device_.index, stream_, progress);
  const auto direct =
      grid.formula.is_classic() ? kernels::describe_divergent : kernels::describe_divergent_formula;
  const auto deep =
      grid.formula.is_classic() ? kernels::describe_deep_divergent : kernels::describe_deep_formula;
  const auto describe = is_perturbed(precision) ? deep : direct;
  cudaFuncAttributes plain{};
  check(describe(pass, plain), "describing a kernel");
  kernels::StepTally unused{};
  pass.tally = &unused;
  cudaFuncAttributes instrumented{};
  check(describe(pass, instrumented), "describing a kernel");
  return std::min(plain.maxThreadsPerBlock, instrumented.maxThreadsPerBlock);
}

void PassRunner::run_passes(kernels::Pass pass, const LaunchBudget& budget, Progress& progress,
                            const PassOptions& options) {
  if (is_perturbed(pass.method.precision)) return run_deep_passes(std::move(pass), budget, progress, options);
  const std::uint64_t limit = pass.grid.limit;
  BatchProgress batch(progress, pass.patch.size(), limit);
  double queued_share = 0;
  for (std::size_t number = 0; pass.steps_done < limit; ++number) {
    const std::uint64_t left = limit - pass.steps_done;
    const std::uint64_t wanted =
        pass.method.kernel == Kernel::fast ? fast_pass_steps(pass.grid, pass.steps_done) : left;

    // Short passes are queued back to back. Only before a long one is it worth waiting to learn how
    // many pixels are left, and that is also when to report progress and notice a cancellation.
    if (number > 0 && queued_share + budget.share(pass.most_pixels, wanted) > 1) {
      copy(pass.counters, counted_.data(), 1, stream_);
      stream_.wait();
      queued_share = 0;
      pass.most_pixels = counted_.data()->survivors;
      if (pass.most_pixels == 0) break;
      batch.update(pass.most_pixels, pass.steps_done);
    }

    pass.steps = static_cast<int>(std::min<std::uint64_t>(wanted, budget.steps_for(pass.most_pixels)));
    const bool only_pass = static_cast<std::uint64_t>(pass.steps) == limit;
    // The baseline is not made to pay for clearing counters that it will not touch.
    pass.counters = only_pass && pass.method.kernel != Kernel::refill ? nullptr : zeroed_counters(number);
    check(launch(pass), "launching a kernel");
    if (options.after_launch) options.after_launch();
    if (only_pass) break;

    queued_share += budget.share(pass.most_pixels, pass.steps);
    pass.steps_done += pass.steps;
    pass.queue_length = &pass.counters->survivors;
    pass.queue = std::exchange(pass.next_queue, queues_[number % 2].data());
  }
  batch.update(0, limit);
}

kernels::PassCounters* PassRunner::zeroed_counters(std::size_t pass_number) {
  kernels::PassCounters* const counters = counters_.data() + pass_number % counters_.size();
  if (pass_number % counters_per_bank == 0) fill_bytes(counters, counters_per_bank, 0, stream_);
  return counters;
}

}  // namespace warpbrot::gpu
