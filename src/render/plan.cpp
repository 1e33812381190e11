#include "render/plan.h"

#include <fmt/core.h>

#include "core/stopwatch.h"
#include "core/text.h"
#include "cpu/cpu_engine.h"
#include "cpu/processor.h"
#include "gpu/device.h"
#include "render/precision_choice.h"
#include "render/survey.h"

namespace warpbrot {
namespace {

constexpr double gpu_startup_seconds = 0.35;

double cpu_fma_rate(Precision precision, int threads) {
  const Stopwatch clock;
  const double fmas = cpu::burn_fmas(precision, 100'000);
  return threads * fmas / (clock.ms() / 1000);
}

// Fills in the engine and the reason.
void choose_backend(Plan& plan, const Recipe& recipe, Precision precision, const EngineOptions& options) {
  auto cpu = std::make_unique<cpu::CpuEngine>(options.threads);
  const int threads = cpu->pool().size();
  const Detail detail = recipe.style.edges > 0 || recipe.style.light > 0 ? Detail::distance : Detail::smooth;
  const double seconds =
      recipe.samples *
      estimate_cpu_seconds(recipe.view, options.method(Backend::cpu, precision), detail, *cpu);
  const std::string estimate = fmt::format("the CPU needs about {}", duration_text(seconds));
  plan.engine = std::move(cpu);
  if (seconds <= gpu_startup_seconds) {
    plan.reason = fmt::format("{}, less than a GPU takes to start", estimate);
    return;
  }

  const Stopwatch clock;
  try {
    const gpu::Device device = gpu::open_device(options.device);
    // Many cards run f64 at 1/64 of their f32 rate, which a large CPU beats.
    if (device.nominal_fma_rate(precision) < cpu_fma_rate(precision, threads)) {
      plan.reason = fmt::format("this CPU is faster than the {} in {}", device.name, info(precision).name);
    } else {
      plan.engine = gpu::make_engine(device);
      plan.reason = fmt::format("{}, more than the GPU takes to start", estimate);
    }
  } catch (const GpuError& error) {
    plan.reason = gpu::without_cpu_advice(error);
  }
  plan.startup_ms = clock.ms();
}

}  // namespace

std::optional<Backend> EngineOptions::required_backend() const {
  if (!kernel) return backend;
  const KernelInfo& chosen = info(*kernel);
  if (backend && *backend != chosen.backend) {
    throw InputError(fmt::format("kernel '{}' runs on the {} back end, not on {}", chosen.name,
                                 name_of(chosen.backend), name_of(*backend)));
  }
  return chosen.backend;
}

Plan make_plan(const Recipe& recipe, const EngineOptions& options) {
  Plan plan;
  const auto [precision, warning] = choose_precision(recipe.view, recipe.precision);
  if (warning) plan.warnings.push_back(*warning);

  const std::optional<Backend> required = options.required_backend();
  plan.reason = "as asked";
  if (required == Backend::cuda) {
    const Stopwatch clock;
    plan.engine = gpu::make_engine(gpu::open_device(options.device));
    plan.startup_ms = clock.ms();
  } else if (required == Backend::cpu) {
    plan.engine = std::make_unique<cpu::CpuEngine>(options.threads);
  } else {
    choose_backend(plan, recipe, precision, options);
  }
  plan.method = options.method(plan.engine->backend(), precision);
  return plan;
}

void choose_iterations(Recipe& recipe, const EngineOptions& options, Progress& progress) {
  cpu::CpuEngine engine(options.threads);
  const Method method{choose_precision(recipe.view, recipe.precision).precision, Kernel::simd, true};
  recipe.view.iterations = automatic_iterations(recipe.view, method, engine, progress);
}

}  // namespace warpbrot
