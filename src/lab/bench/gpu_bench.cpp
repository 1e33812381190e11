#include "lab/bench/gpu_bench.h"

#include <nvtx3/nvToolsExt.h>

#include <utility>

#include "gpu/counters.h"
#include "kernels/measuring/measuring.h"

namespace warpbrot::lab {

std::shared_ptr<GpuBench> make_gpu_bench(Lab& lab) {
  return std::make_shared<GpuBench>(lab);
}

double ceiling_of(GpuBench& bench, Precision precision) {
  return bench.ceiling(precision);
}

void try_counters(Lab& lab) {
  gpu::CounterReader(*lab.device).read([&] {
    gpu::check(kernels::launch_delay(1, lab.gpu->stream().get()), "reading counters");
  });
}

double GpuBench::time_ms(const std::function<void()>& launch) {
  lab_.progress.throw_if_cancelled();
  // Behind the delay, the events and kernels are all queued before the first starts, so the host's
  // launch overhead is not counted.
  gpu::check(kernels::launch_delay(100, stream_.get()), "timing");
  start_.record(stream_);
  launch();
  stop_.record(stream_);
  return stop_.ms_since(start_);
}

void GpuBench::measure(Row& row, const GpuTrial& trial) {
  trial.poison();
  if (lab_.options.once) {
    stream_.wait();
    nvtxRangePushA(row.name().c_str());
    trial.launch(nullptr);
    stream_.wait();
    nvtxRangePop();
    return require_correct(row, trial.correct());
  }

  const auto timed = [&] { return time_ms([&] { trial.launch(nullptr); }); };
  const double first_ms = timed();
  require_correct(row, trial.correct());
  time_repeatedly(timed, first_ms, 1000).write_to(row);
  if (trial.counters) awaiting_counters_.emplace_back(&row, trial);
  if (!trial.instrumented) return;

  trial.poison();
  gpu::fill_bytes(tally_.data(), 1, 0, stream_);
  trial.launch(tally_.data());
  require_correct(row, trial.correct());
  const kernels::StepTally tally = gpu::download(tally_.data(), 1, stream_).front();
  const double slots = static_cast<double>(tally.warp_steps) * warp_size;
  row.set(column::instrumented, 100 * static_cast<double>(tally.lane_steps) / slots);
  if (trial.useful_steps) row.set(column::useful, 100 * *trial.useful_steps / slots);
}

void GpuBench::read_counters() {
  const auto trials = std::exchange(awaiting_counters_, {});
  if (trials.empty()) return;
  if (!lab_.options.counters) return lab_.report.advise("Counters: --no-counters was given.");
  try {
    gpu::CounterReader reader(*lab_.device);
    for (const auto& entry : trials) {
      lab_.progress.throw_if_cancelled();
      const gpu::Counters counters = reader.read([&] { entry.second.launch(nullptr); });
      Row& row = *entry.first;
      row.set(column::counter, counters.warp_efficiency);
      row.set(column::not_predicated, counters.non_predicated_efficiency);
      row.set(column::branch_efficiency, counters.branch_efficiency);
      row.set(column::branches, static_cast<std::int64_t>(counters.branches));
      row.set(column::occupancy, counters.occupancy);
      row.set(column::busy, counters.multiprocessors_busy);
    }
  } catch (const GpuError& error) {
    lab_.report.advise(std::string("Counters: ") + error.what() + ".");
  }
}

double GpuBench::ceiling(Precision precision) {
  const gpu::DeviceBuffer<double> sink(1);
  const int blocks = 32 * lab_.device->multiprocessors;
  const double fmas_per_round =
      static_cast<double>(blocks) * kernels::fma_block_threads * kernels::fmas_per_round;
  constexpr double seconds_per_launch = 0.005;
  const int rounds = std::max(
      1, static_cast<int>(seconds_per_launch * lab_.device->nominal_fma_rate(precision) / fmas_per_round));
  double best = 0;
  for (int attempt = 0; attempt < 15; ++attempt) {
    const double ms = time_ms([&] {
      gpu::check(kernels::launch_fma_burn(precision, blocks, rounds, sink.data(), stream_.get()), "timing");
    });
    best = std::max(best, rounds * fmas_per_round / (ms / 1000));
  }
  return best;
}

}  // namespace warpbrot::lab
