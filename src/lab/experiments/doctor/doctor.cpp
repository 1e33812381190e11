#include "lab/experiments/doctor/doctor.h"

#include <fmt/format.h>

#include "base/child_process.h"
#include "base/memory.h"
#include "cpu/processor.h"
#include "gpu/runtime_compiler.h"

namespace warpbrot::lab {
namespace {

Finding attempt(std::string name, const std::function<std::string()>& check, std::string_view advice = "") {
  try {
    return {name, true, check()};
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    return {std::move(name), false, error.what() + std::string(advice)};
  }
}

void examine_gpu(Lab& lab, std::vector<Finding>& findings) {
  const gpu::Device& device = *lab.device;
  findings.push_back(
      {"GPU", true,
       fmt::format("{}, sm_{}, {} multiprocessors, {}{}", device.name, device.compute_capability,
                   device.multiprocessors, bytes_text(static_cast<double>(device.memory_bytes)),
                   device.shares_host_memory ? " shared with the CPU" : "")});
  const double f64 = *lab.gpu_ceiling(Precision::f64);
  const double f32 = *lab.gpu_ceiling(Precision::f32);
  lab.report.machine.merge({{"gpu_f64_fma_per_s", f64}, {"gpu_f32_fma_per_s", f32}});
  findings.push_back({"f64 rate", true,
                      fmt::format("{:.3g}e12 FMA/s, 1/{:.0f} of f32{}", f64 / 1e12, f32 / f64,
                                  device.has_slow_f64() ? "; --precision f32x2 avoids it" : "")});
  if constexpr (gpu::built_with_cuda) {
    findings.push_back(attempt("counters", [&] {
      try_counters(lab);
      return "readable";
    }));
  }
}

}  // namespace

std::vector<Finding> examine(Lab& lab) {
  const bool portable = cpu::simd_target() == "EMU128" || cpu::simd_target() == "SCALAR";
  const int driver = gpu::driver_version();
  std::vector<Finding> findings{
      {"CPU", true,
       fmt::format("{}, {} threads, {} free", cpu::processor_name(), lab.threads(),
                   bytes_text(available_memory()))},
      {"SIMD", !portable,
       portable ? "none: this CPU, or its virtual machine, offers neither AVX2 nor NEON, so rendering is slow"
                : fmt::format("{}, {:.3g}e9 f64 FMA/s", cpu::simd_target(),
                              lab.cpu_ceiling(Precision::f64, lab.threads()) / 1e9)},
      {"CUDA runtime", gpu::built_with_cuda,
       gpu::runtime_version() != 0 ? gpu::version_text(gpu::runtime_version())
                                   : "not built in: install the CUDA Toolkit and build again"}};
  if (gpu::built_with_cuda) {
    findings.push_back({"architectures", true, gpu::built_architectures()});
    findings.push_back({"driver", driver != 0,
                        driver != 0 ? fmt::format("{} for CUDA {}",
                                                  lab.report.machine.get("driver").empty()
                                                      ? "installed,"
                                                      : lab.report.machine.get("driver").text(),
                                                  gpu::version_text(driver))
                                    : "none: install NVIDIA's driver to use a GPU"});
  }
  if (lab.device) {
    examine_gpu(lab, findings);
  } else {
    findings.push_back({"GPU", false, lab.why_no_gpu + "; the CPU does the rendering"});
    for (const char* name : {"f64 rate", "counters"})
      findings.push_back({name, false, "not measured, since that needs a GPU"});
  }
  if (gpu::built_with_cuda) {
    findings.push_back(attempt("NVRTC", [] {
      gpu::compile("__global__ void nothing() {}", {}, 80);
      return "compiles, for `profile custom`";
    }));
  }
  findings.push_back(attempt(
      "ffmpeg",
      [&] {
        const Exit exit = ChildProcess({"ffmpeg", "-version"}).wait(lab.progress, 10);
        if (!exit.ok()) throw Error("it ended with " + exit.how());
        return exit.output.substr(0, exit.output.find_first_of("C\n"));
      },
      "; install it to write videos"));
  return findings;
}

}  // namespace warpbrot::lab
