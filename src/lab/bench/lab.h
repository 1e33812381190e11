// What every experiment runs in: the machine, the report being written, and the rules of measuring.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cpu/cpu_engine.h"
#include "gpu/device.h"
#include "lab/report/report.h"
#include "render/plan.h"

namespace warpbrot::lab {

class GpuBench;

// What the warp model assumes without a GPU.
constexpr int multiprocessors_of_h100 = 132;

struct LabOptions {
  EngineOptions engine;  // cpu: never start the GPU; cuda: no CPU rows, and no GPU is an error
  bool once = false;     // run each GPU kernel a single time, untimed, for an outside profiler
  bool counters = true;
  bool sweeps = true;
};

// One variant of a function. It is poisoned, run and checked before it is timed.
struct Trial {
  std::function<void()> poison;
  std::function<void()> run;
  std::function<bool()> correct;
  int repeats = 1;  // between two readings of the clock, for a run that is too short to time
};

class Lab {
 public:
  Lab(const LabOptions& lab_options, Progress& lab_progress);

  [[nodiscard]] bool cpu_rows() const { return options.engine.backend != Backend::cuda && !options.once; }
  [[nodiscard]] bool sweeps() const { return options.sweeps && !options.once; }
  [[nodiscard]] int threads() { return cpu.pool().size(); }
  // Of the GPU, or of an H100 if there is none, for the warp model.
  [[nodiscard]] int multiprocessors() const {
    return device ? device->multiprocessors : multiprocessors_of_h100;
  }

  // By the host's clock.
  void measure_on_cpu(Row& row, const Trial& trial, double budget_ms = 1000);
  // FMAs a second.
  double cpu_ceiling(Precision precision, int thread_count);
  [[nodiscard]] std::optional<double> gpu_ceiling(Precision precision) const;
  // Says so in the report if the CPU and the GPU share their memory.
  void describe_shared_memory();
  // Adds the meaning of the warp-efficiency columns to the report.
  void explain_efficiency();

  LabOptions options;
  Progress& progress;
  cpu::CpuEngine cpu;
  std::optional<gpu::Device> device;
  std::shared_ptr<GpuBench> gpu;  // null without one
  std::string why_no_gpu;
  double startup_ms = 0;  // of the GPU
  Report report;
};

// Only CUDA builds have this. Throws GpuError, with advice, unless counters can be read.
void try_counters(Lab& lab);

// Throws Error unless `correct`.
void require_correct(Row& row, bool correct);

// Whether two times are within the noise of measuring.
bool is_tie(double a, double b);

// "1.9 times faster than", "as fast as", "3.0 times slower than".
std::string compared(double own_ms, double other_ms);

}  // namespace warpbrot::lab
