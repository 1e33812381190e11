#include "render/plan.h"

#include <fmt/format.h>

#include <future>

#include "base/stopwatch.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "cpu/cpu_engine.h"
#include "cpu/processor.h"
#include "gpu/device.h"
#include "render/precision_choice.h"
#include "render/survey.h"

namespace warpbrot {
namespace {

constexpr double gpu_startup_seconds = 0.35;

struct GpuStart {
  std::optional<gpu::Device> device;
  std::optional<GpuError> failure;
  double ms = 0;
};

GpuStart start_gpu(int index, Formula formula, Precision precision) {
  const Stopwatch clock;
  try {
    gpu::Device device = gpu::open_device(index);
    if (is_perturbed(precision) && formula.is_classic()) gpu::load_deep_kernels(precision);
    return {std::move(device), std::nullopt, clock.ms()};
  } catch (const GpuError& error) {
    return {std::nullopt, error, clock.ms()};
  }
}

void build_tables(Plan& plan, const Progress& progress) {
  const Stopwatch clock;
  plan.grid_maker.build_tables(progress);
  if (plan.grid_maker.reference()) plan.tables_ms = plan.tables_ms.value_or(0) + clock.ms();
}

// Computes the reference, and starts the GPU meanwhile if it is `required` or the reference takes long. Once
// it has started, it may take over.
std::optional<GpuStart> make_reference_beside_gpu(Plan& plan, const View& view, Precision precision,
                                                  const EngineOptions& options, Progress& progress) {
  constexpr auto moment = std::chrono::milliseconds(25);
  const bool required = options.required_backend() == Backend::cuda;
  std::shared_future<std::optional<GpuStart>> starting;
  {
    std::promise<void> reference_done;  // leaving this block, in any way, makes it ready
    starting = std::async(std::launch::async,
                          [=, formula = view.formula(), device = options.device,
                           done = reference_done.get_future()]() -> std::optional<GpuStart> {
                            if (!required && done.wait_for(moment) == std::future_status::ready)
                              return std::nullopt;
                            return start_gpu(device, formula, precision);
                          });
    // A missing driver shows at once, and need not wait for the reference.
    if (required && starting.wait_for(moment) == std::future_status::ready && starting.get()->failure)
      return starting.get();
    deep::Resources resources = resources_for(options);
    resources.gpu = [starting](const Digits& c) -> std::unique_ptr<DigitStepper> {
      if (starting.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
      const std::optional<GpuStart>& start = starting.get();
      return start && start->device ? gpu::make_digit_stepper(*start->device, c) : nullptr;
    };
    plan.grid_maker = GridMaker(view, precision, progress, GridMaker(std::move(resources)));
  }
  // While the GPU starts. Larger tables are streamed to it, to spare the host's memory.
  constexpr double small_tables = 0x1p25;
  if (plan.grid_maker.table_bytes() < small_tables) build_tables(plan, progress);
  return starting.get();
}

bool cpu_is_faster(const gpu::Device& device, const Recipe& recipe, Precision on_cpu, int threads) {
  const Stopwatch clock;
  const double cpu_rate =
      threads * cpu::burn_fmas(on_cpu, 100'000) / (clock.ms() / 1000) / operations_per_fma(on_cpu);
  const Precision on_gpu = choose_precision(recipe.view, recipe.precision, device.has_slow_f64()).precision;
  return device.nominal_fma_rate(on_gpu) / operations_per_fma(on_gpu) < cpu_rate;
}

// Starts the GPU if it is worth it. Returns whether to use it, and fills in the reason.
bool prefers_gpu(Plan& plan, std::optional<GpuStart>& start, const Recipe& recipe,
                 const EngineOptions& options, double pictures, cpu::CpuEngine& cpu,
                 const Progress& progress) {
  const Precision precision = plan.grid_maker.precision();
  plan.reason = "the GPU started while the reference orbit was computed";
  if (!start) {
    build_tables(plan, progress);
    const Channels channels = recipe.style.shading.channels();
    const double seconds = pictures * recipe.samples *
                           estimate_cpu_seconds(recipe.view, plan.grid_maker,
                                                options.method(Backend::cpu, precision), channels, cpu);
    const bool quick = seconds <= gpu_startup_seconds;
    plan.reason = fmt::format("the CPU needs about {}, {} than a GPU takes to start", duration_text(seconds),
                              quick ? "less" : "more");
    if (quick) return false;
    start = start_gpu(options.device, recipe.view.formula(), precision);
  }
  if (start->failure) {
    plan.reason = gpu::without_cpu_advice(*start->failure);
    return false;
  }
  if (!cpu_is_faster(*start->device, recipe, precision, cpu.pool().size())) return true;
  plan.reason =
      fmt::format("this CPU is faster than the {} in {}", start->device->name, info(precision).name);
  return false;
}

}  // namespace

deep::Resources resources_for(const EngineOptions& options) {
  deep::Resources resources{.threads = options.threads};
  if (options.cache) resources.cache = {cache_folder() / "orbits"};
  return resources;
}

Plan make_plan(const Recipe& recipe, const EngineOptions& options, Progress& progress, double pictures) {
  const View& view = recipe.view;
  require_consistent(view);
  const auto [precision, warning] = choose_precision(view, recipe.precision);
  options.require_kernel_for(view.formula(), precision);
  const std::optional<Backend> required = options.required_backend();
  Plan plan;
  plan.threads = options.threads;
  if (warning) plan.warnings.push_back(*warning);
  std::optional<GpuStart> start;
  if (is_perturbed(precision) && required != Backend::cpu) {
    start = make_reference_beside_gpu(plan, view, precision, options, progress);
  } else {
    plan.grid_maker = GridMaker(view, precision, progress, GridMaker(resources_for(options)));
    if (required == Backend::cuda) start = start_gpu(options.device, view.formula(), precision);
  }
  if (required == Backend::cuda && start->failure) throw GpuError(*start->failure);

  plan.reason = "as asked";
  auto cpu = required != Backend::cuda ? std::make_unique<cpu::CpuEngine>(options.threads) : nullptr;
  if (required ? required == Backend::cuda
               : prefers_gpu(plan, start, recipe, options, pictures, *cpu, progress)) {
    plan.engine = gpu::make_engine(*start->device);
    plan.slow_f64 = start->device->has_slow_f64() && (!options.kernel || info(*options.kernel).is_general);
  } else {
    plan.engine = std::move(cpu);
  }
  plan.slow_f64 = options.pairs.value_or(plan.slow_f64);
  if (plan.slow_f64)
    plan.grid_maker =
        GridMaker(view, choose_precision(view, recipe.precision, true).precision, progress, plan.grid_maker);
  if (plan.engine->backend() == Backend::cpu) build_tables(plan, progress);
  if (start) plan.startup_ms = start->ms;
  plan.method = options.method(plan.engine->backend(), plan.grid_maker.precision());
  return plan;
}

AutomaticLimit survey_limit(const Recipe& recipe, const EngineOptions& options, Progress& progress) {
  cpu::CpuEngine engine(options.threads);
  const Method method{choose_precision(recipe.view, recipe.precision).precision, Kernel::simd, true};
  return automatic_iterations(recipe.view, method, engine, GridMaker(resources_for(options)), progress);
}

std::optional<std::string> choose_iterations(Recipe& recipe, const EngineOptions& options,
                                             Progress& progress) {
  const AutomaticLimit limit = survey_limit(recipe, options, progress);
  recipe.view.iterations = limit.iterations;
  return warning_about(limit);
}

std::optional<std::string> warning_about(const AutomaticLimit& limit) {
  if (!limit.gave_up_at) return std::nullopt;
  return fmt::format(
      "the automatic limit gave up, as no sampled pixel escapes within {} iterations; unless the view is all "
      "interior, give a higher limit yourself",
      *limit.gave_up_at);
}

}  // namespace warpbrot
