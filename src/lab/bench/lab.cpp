#include "lab/bench/lab.h"

#include <fmt/format.h>

#include <fstream>
#include <optional>

#include "base/stopwatch.h"
#include "cpu/processor.h"
#include "lab/bench/timing.h"

namespace warpbrot::lab {

std::shared_ptr<GpuBench> make_gpu_bench(Lab& lab);
double ceiling_of(GpuBench& bench, Precision precision);

namespace {

Value driver_release() {
  std::ifstream file("/sys/module/nvidia/version");
  std::string version;
  return file >> version ? Value(version) : Value();
}

Facts machine_facts(Lab& lab) {
  const auto of_gpu = [&](Value value) { return lab.device ? std::move(value) : Value(); };
  const gpu::Device device = lab.device.value_or(gpu::Device());
  return {{"cpu", cpu::processor_name()},
          {"threads", lab.threads()},
          {"simd", cpu::simd_target()},
          {"gpu", of_gpu(device.name)},
          {"compute_capability",
           of_gpu(fmt::format("{}.{}", device.compute_capability / 10, device.compute_capability % 10))},
          {"multiprocessors", of_gpu(device.multiprocessors)},
          {"driver", of_gpu(driver_release())},
          {"cuda_driver", lab.device ? Value(gpu::version_text(gpu::driver_version())) : Value()},
          {"cuda_runtime",
           gpu::runtime_version() != 0 ? Value(gpu::version_text(gpu::runtime_version())) : Value()},
          {"warpbrot", WARPBROT_VERSION}};
}

}  // namespace

Lab::Lab(const LabOptions& lab_options, Progress& lab_progress)
    : options(lab_options), progress(lab_progress), cpu(options.engine.threads) {
  const std::optional<Backend> backend = options.engine.backend;
  if (backend == Backend::cpu && options.once)
    throw InputError("--once runs GPU kernels, so it cannot go with --backend cpu");
  why_no_gpu = "--backend cpu was given";
  try {
    const Stopwatch clock;
    if (backend != Backend::cpu) device = gpu::open_device(options.engine.device);
    startup_ms = clock.ms();
  } catch (const GpuError& error) {
    if (backend == Backend::cuda || options.once) throw;
    why_no_gpu = gpu::without_cpu_advice(error);
  }
  if constexpr (gpu::built_with_cuda) {
    if (device) gpu = make_gpu_bench(*this);
  }
  report.machine = machine_facts(*this);
  if (!device) report.advise(fmt::format("Everything that needs a GPU: {}.", why_no_gpu));
}

void Lab::measure_on_cpu(Row& row, const Trial& trial, double budget_ms) {
  const auto timed = [&] {
    progress.throw_if_cancelled();
    const Stopwatch clock;
    for (int i = 0; i < trial.repeats; ++i) trial.run();
    return clock.ms() / trial.repeats;
  };
  trial.poison();
  const double first_ms = timed();
  require_correct(row, trial.correct());
  time_repeatedly(timed, first_ms, budget_ms).write_to(row);
}

double Lab::cpu_ceiling(Precision precision, int thread_count) {
  constexpr int rounds = 200'000;
  constexpr std::size_t tasks_per_thread = 16;
  ThreadPool pool(thread_count);
  double best = 0;
  for (int attempt = 0; attempt < 7; ++attempt) {
    std::vector<double> fmas(tasks_per_thread * thread_count);
    const Stopwatch clock;
    pool.for_each(fmas.size(),
                  [&](std::size_t task, int /*worker*/) { fmas[task] = cpu::burn_fmas(precision, rounds); });
    best = std::max(best, fmas.front() * static_cast<double>(fmas.size()) / (clock.ms() / 1000));
  }
  return best;
}

std::optional<double> Lab::gpu_ceiling([[maybe_unused]] Precision precision) const {
  if constexpr (gpu::built_with_cuda) {
    if (gpu) return ceiling_of(*gpu, precision);
  }
  return std::nullopt;
}

void Lab::describe_shared_memory() {
  report.machine.set("shares_host_memory", device->shares_host_memory);
  if (!device->shares_host_memory) return;
  report.verdict.emplace_back(
      "This board's CPU and GPU share one memory, so these copies cross no bus. A kernel can read pinned "
      "memory where it lies, with no copy at all.");
}

void Lab::explain_efficiency() {
  report.legend.emplace_back(
      "Warp efficiency is the share of a warp's 32 lanes that are active. Its three sources: predicted, by a "
      "model "
      "of the warps; instrumented, by ballots inside the kernel; counter, by the hardware.");
  report.legend.emplace_back(
      "useful: the share of all lane slots that did needed work. An active lane may do none.");
  report.legend.emplace_back(
      "In the source, probe.stays(x) and probe.splits(x) are just x: only the instrumented build counts "
      "lanes there.");
}

void require_correct(Row& row, bool correct) {
  if (!correct)
    throw Error(fmt::format("{} on {} gave a wrong result, so it was not timed", in_quotes(row.name()),
                            row.get("backend").text()));
  row.set("verified", true);
}

bool is_tie(double a, double b) {
  return std::max(a, b) < 1.05 * std::min(a, b);
}

std::string compared(double own_ms, double other_ms) {
  const double ratio = std::max(own_ms, other_ms) / std::min(own_ms, other_ms);
  if (is_tie(own_ms, other_ms)) return "as fast as";
  return fmt::format("{:.{}f} times {} than", ratio, ratio < 10 ? 1 : 0,
                     own_ms < other_ms ? "faster" : "slower");
}

}  // namespace warpbrot::lab
