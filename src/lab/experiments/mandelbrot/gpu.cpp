#include <fmt/format.h>

#include <list>
#include <optional>
#include <span>

#include "gpu/device_field.h"
#include "gpu/pass_runner.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"

namespace warpbrot::lab {
namespace {

struct DeviceOrder {
  gpu::DeviceBuffer<std::byte> queue;
  gpu::DeviceBuffer<unsigned> length{1};

  DeviceOrder(const GpuRow& row, const Grid& grid, const Patch& patch, const gpu::Stream& stream) {
    with_number_type(row.method.precision, [&]<typename T>(T /*zero*/) {
      const PatchGrid<T> points(grid, patch);
      std::vector<kernels::Survivor<T, Untracked>> pixels;
      pixels.reserve(row.order.size());
      for (const std::uint32_t pixel : row.order) {
        const auto column = static_cast<std::uint16_t>(pixel % patch.width);
        const auto line = static_cast<std::uint16_t>(pixel / patch.width);
        pixels.push_back(
            {first_orbit<AnyFormula, Untracked>(points, points.point(column, line)), column, line, 0});
      }
      const auto bytes = std::as_bytes(std::span(pixels));
      const auto count = static_cast<unsigned>(pixels.size());
      queue.reserve(bytes.size());
      gpu::copy(bytes.data(), queue.data(), bytes.size(), stream);
      gpu::copy(&count, length.data(), 1, stream);
      stream.wait();
    });
  }
};

}  // namespace

void measure_mandelbrot_on_gpu(Lab& lab, const Subject& subject, const std::vector<GpuRow>& rows) {
  GpuBench& bench = *lab.gpu;
  const Patch patch{0, 0, subject.counts.width, subject.counts.height};
  gpu::PassRunner runner(*lab.device, bench.stream());
  gpu::DeviceField storage;
  const FieldSpan field = storage.resize(patch, Channels());
  std::list<DeviceOrder> orders;
  const double ceiling = lab.options.once ? 0 : bench.ceiling(subject.precision);
  if (!lab.options.once) lab.report.machine.set("gpu_fma_per_s", ceiling);

  const int most_threads =
      runner.most_divergent_threads(subject.precision, subject.grid, field, lab.progress);

  for (const GpuRow& entry : rows) {
    if (const auto block = entry.method.block;
        block && entry.method.kernel == Kernel::divergent && block->width * block->height > most_threads) {
      lab.report.advise(
          fmt::format("The row \"{}\" was skipped: in {}, this GPU has registers for {} threads a block.",
                      entry.row->name(), info(subject.precision).name, most_threads));
      continue;
    }
    gpu::PassOptions options;
    if (!entry.order.empty()) {
      const DeviceOrder& order = orders.emplace_back(entry, subject.grid, patch, bench.stream());
      options.order = order.queue.data();
      options.order_length = order.length.data();
    }
    const auto launch_with = [&](const gpu::PassOptions& chosen) {
      lab.progress.begin(patch.size());
      runner.iterate(entry.method, subject.grid, patch, field, lab.progress, chosen);
    };
    // Launches are sized for the worst case. Once a run has shown that this view is far from it, the
    // kernel is measured in one piece, as its textbook form would be.
    constexpr double short_launch_ms = 40;
    if (!lab.options.once && entry.method.kernel != Kernel::fast) {
      const auto bounded_ms = [&] { return bench.time_ms([&] { launch_with(options); }); };
      const double with_loading = bounded_ms();
      if (with_loading < 1000 && bounded_ms() < short_launch_ms) options.launch_seconds = 1000;
    }

    // At depth, one round of `fast`'s loop may be several moves.
    const bool counts_single_steps =
        is_perturbed(subject.precision) ? entry.method.kernel != Kernel::fast : !entry.method.shortcuts;
    Row& row = *entry.row;
    bench.measure(
        row,
        {.poison = [&] { gpu::fill_bytes(field.count, patch.size(), 0xff, bench.stream()); },
         .launch =
             [launch_with, options](kernels::StepTally* tally) mutable {
               options.tally = tally;
               launch_with(options);
             },
         .correct =
             [&] { return gpu::download(field.count, patch.size(), bench.stream()) == subject.counts.count; },
         .useful_steps = counts_single_steps ? std::optional(subject.steps) : std::nullopt});
    const auto operations = subject.operations(entry.method);
    if (const auto ms = row[column::ms]; ms && operations)
      row.set(column::ceiling, 100 * *operations / (*ms / 1000) / ceiling);
  }
  bench.read_counters();
}

}  // namespace warpbrot::lab
