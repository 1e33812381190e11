// Measuring on the GPU. Only CUDA builds have this.
#pragma once

#include "gpu/buffer.h"
#include "kernels/common/step_tally.h"
#include "lab/bench/lab.h"
#include "lab/bench/timing.h"

namespace warpbrot::lab {

struct GpuTrial {
  std::function<void()> poison;
  // Queues the work on the bench's stream. With a tally, it runs the instrumented build.
  std::function<void(kernels::StepTally* tally)> launch;
  std::function<bool()> correct;
  bool instrumented = true;
  bool counters = true;
  std::optional<double> useful_steps = std::nullopt;  // the lane steps that the result needs
};

class GpuBench {
 public:
  explicit GpuBench(Lab& lab) : lab_(lab) {}

  [[nodiscard]] const gpu::Stream& stream() const { return stream_; }

  // Verifies, then times, then runs the instrumented build. Counters wait for read_counters().
  void measure(Row& row, const GpuTrial& trial);
  // Profiling slows later launches, so it comes after all timing. Call it while the trials' data is alive.
  void read_counters();

  // The GPU's own time for what `launch` queues.
  double time_ms(const std::function<void()>& launch);
  // FMAs a second.
  double ceiling(Precision precision);

 private:
  Lab& lab_;
  gpu::Stream stream_;
  gpu::Event start_;
  gpu::Event stop_;
  gpu::DeviceBuffer<kernels::StepTally> tally_{1};
  std::vector<std::pair<Row*, GpuTrial>> awaiting_counters_;
};

std::shared_ptr<GpuBench> make_gpu_bench(Lab& lab);

}  // namespace warpbrot::lab
