#include "base/tiling.h"
#include "gpu/driver.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/custom/custom.h"

namespace warpbrot::lab {

CustomResults measure_custom_on_gpu(Lab& lab, const UserCode& code, const gpu::Compiled& compiled,
                                    const CustomSettings& settings, const CustomRows& rows) {
  GpuBench& bench = *lab.gpu;
  const gpu::Module module(compiled.image_for(lab.device->compute_capability));
  const gpu::DeviceBuffer<CustomResult> results(settings.elements);
  const gpu::DeviceBuffer<unsigned> counter(1);

  const auto launch = [&](const std::string& form, unsigned count, unsigned steps,
                          kernels::StepTally* tally) {
    CustomJob job{results.data(), count, steps, counter.data(), tally};
    unsigned blocks = divide_up<unsigned>(count, custom_block_threads);
    if (form == "remedy" && code.is_loop) {
      gpu::fill_bytes(counter.data(), 1, 0, bench.stream());
      blocks = std::min<unsigned>(blocks, custom_resident_blocks * lab.multiprocessors());
    }
    module.launch("warpbrot_" + form + (tally != nullptr ? "_instrumented" : ""), blocks,
                  custom_block_threads, &job, bench.stream());
  };

  // Ever more elements, so that a loop that never ends is caught while the launch is still small.
  CustomResults expected;
  unsigned longest = 0;
  for (std::uint64_t count = 1024; expected.size() < settings.elements; count *= 32) {
    const auto elements = static_cast<unsigned>(std::min<std::uint64_t>(count, settings.elements));
    launch("divergent", elements, settings.step_limit, nullptr);
    expected = gpu::download(results.data(), elements, bench.stream());
    for (unsigned i = 0; i < elements; ++i) {
      if (expected[i].stuck != 0) throw_stuck(settings, i);
      longest = std::max(longest, expected[i].steps);
    }
  }

  const auto measure = [&](Row& row, const std::string& form, unsigned steps) {
    bench.measure(
        row, {.poison = [&] { gpu::fill_bytes(results.data(), results.size(), 0xff, bench.stream()); },
              .launch = [&, form,
                         steps](kernels::StepTally* tally) { launch(form, settings.elements, steps, tally); },
              .correct =
                  [&] {
                    if (same_results(gpu::download(results.data(), results.size(), bench.stream()), expected))
                      return true;
                    throw_impure(row);
                  }});
  };
  measure(*rows.divergent, "divergent", settings.step_limit);
  measure(*rows.branchless, "branchless", longest);
  launch("remedy", settings.elements, settings.step_limit, nullptr);
  if (same_results(gpu::download(results.data(), results.size(), bench.stream()), expected))
    measure(*rows.remedy, "remedy", settings.step_limit);
  else
    advise_of_bound_threads(lab, *rows.remedy);
  bench.read_counters();
  return expected;
}

}  // namespace warpbrot::lab
