// Fills a device field by launching a kernel in as many passes as it needs.
#pragma once

#include <array>
#include <functional>

#include "gpu/arena.h"
#include "gpu/device.h"
#include "gpu/device_tables.h"
#include "gpu/schedule.h"
#include "kernels/escape/pass.h"
#include "model/milestones.h"

namespace warpbrot::gpu {

// What the lab and the tests may vary.
struct PassOptions {
  kernels::StepTally* tally = nullptr;
  double launch_seconds = LaunchBudget::default_seconds;
  std::function<void()> after_launch;
  // The patch's pixels as a queue, to be taken in that order, and its length. Both in device memory.
  void* order = nullptr;
  const unsigned* order_length = nullptr;
};

class PassRunner {
 public:
  PassRunner(Device device, const Stream& stream);

  // May return before the last passes have run: wait for the stream. Neither side of the patch may
  // exceed kernels::max_patch_side.
  void iterate(const Method& method, const Grid& grid, const Patch& patch, const FieldSpan& field,
               Progress& progress, const PassOptions& options = {});

  // Fills the field's studied channels, once its counts are queued.
  void study(Precision precision, const Grid& grid, const Patch& patch, const FieldSpan& field,
             const Texture& texture, const Progress& progress, const PassOptions& options = {});

  // Both of the above, as the field's channels need.
  void fill(const Job& job, const Grid& grid, const Patch& patch, const FieldSpan& field,
            Progress& progress) {
    iterate(job.method, grid, patch, field.limited_to(Channels::tracked()), progress);
    if (!Channels::tracked().has(field.channels()))
      study(job.method.precision, grid, patch, field, job.texture, progress);
  }

  // The largest block whose registers fit, in `divergent` and in its instrumented build.
  int most_divergent_threads(Precision precision, const Grid& grid, const FieldSpan& field,
                             const Progress& progress);

 private:
  void run_passes(kernels::Pass pass, const LaunchBudget& budget, Progress& progress,
                  const PassOptions& options);
  void run_deep_passes(kernels::Pass pass, const LaunchBudget& budget, Progress& progress,
                       const PassOptions& options);
  kernels::PassCounters* zeroed_counters(std::size_t pass_number);

  Device device_;
  const Stream& stream_;
  Arena arena_;  // of the slices below
  std::array<Slice<std::byte>, 2> queues_;
  DeviceBuffer<kernels::PassCounters> counters_;
  PinnedBuffer<kernels::PassCounters> counted_;
  DeviceTables tables_;
  Slice<std::uint16_t> buckets_;
  Slice<unsigned> bucket_sizes_;
  Slice<unsigned> order_;
  Milestones milestones_;
  DeviceBuffer<Milestone> device_milestones_;
};

}  // namespace warpbrot::gpu
