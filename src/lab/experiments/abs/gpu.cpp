#include <array>

#include "kernels/branches/absolute_value.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/abs/abs.h"

namespace warpbrot::lab {

void measure_absolute_value_on_gpu(Lab& lab, const Grid& grid, const Field& counts, Table& table) {
  using kernels::AbsoluteValue;
  constexpr std::array forms{AbsoluteValue::branch, AbsoluteValue::short_if, AbsoluteValue::select};
  GpuBench& bench = *lab.gpu;
  const PatchGrid<double> points(grid, {0, 0, counts.width, counts.height});
  const gpu::DeviceBuffer<std::uint64_t> found(counts.count.size());
  for (std::size_t i = 0; i < forms.size(); ++i) {
    bench.measure(
        table.rows.at(i),
        {.poison = [&] { gpu::fill_bytes(found.data(), found.size(), 0xff, bench.stream()); },
         .launch =
             [&, form = forms[i]](kernels::StepTally* tally) {
               gpu::check(
                   kernels::launch_absolute_value(form, points, found.data(), tally, bench.stream().get()),
                   "launching a kernel");
             },
         .correct =
             [&] { return gpu::download(found.data(), found.size(), bench.stream()) == counts.count; }});
  }
  bench.read_counters();
}

}  // namespace warpbrot::lab
