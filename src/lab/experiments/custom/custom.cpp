#include "lab/experiments/custom/custom.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.h"
#include "base/text_file.h"
#include "base/tiling.h"
#include "simt/warp_model.h"

namespace warpbrot::lab {
namespace {

void predict_row(Row& row, const simt::WarpSlots& slots) {
  row.set(column::predicted, slots.efficiency_pct());
  if (!row[column::useful]) row.set(column::useful, slots.useful_pct());
}

void predict_loops(const Lab& lab, const CustomResults& results, const CustomRows& rows) {
  std::vector<std::uint64_t> steps(results.size());
  std::transform(results.begin(), results.end(), steps.begin(),
                 [](const CustomResult& result) { return result.steps; });
  const simt::WarpSlots divergent = simt::predict_loop(steps);
  predict_row(*rows.divergent, divergent);

  const double rounds = simt::refilled_warp_rounds(
      steps.size(), lab.multiprocessors() * custom_resident_blocks * custom_block_threads / warp_size,
      [&](std::size_t i) { return divide_up<std::uint64_t>(steps[i], custom_refill_steps); });
  predict_row(*rows.remedy,
              {rounds * custom_refill_steps * warp_size, divergent.active, divergent.useful, 0});

  const std::uint64_t longest = *std::max_element(steps.begin(), steps.end());
  std::fill(steps.begin(), steps.end(), longest);
  simt::WarpSlots branchless = simt::predict_loop(steps);
  branchless.useful = divergent.useful;
  predict_row(*rows.branchless, branchless);
}

void predict_branches(const CustomResults& results, const CustomRows& rows) {
  std::vector<std::int8_t> paths(results.size());
  simt::WarpSlots branchless = simt::predict_branch(paths);
  branchless.useful /= 2;
  predict_row(*rows.branchless, branchless);

  std::transform(results.begin(), results.end(), paths.begin(),
                 [](const CustomResult& result) { return static_cast<std::int8_t>(result.steps); });
  predict_row(*rows.divergent, simt::predict_branch(paths));
  for (std::size_t first = 0; first < paths.size(); first += custom_block_threads) {
    std::sort(paths.data() + first, paths.data() + std::min(first + custom_block_threads, paths.size()),
              std::greater<>());
  }
  predict_row(*rows.remedy, simt::predict_branch(paths));
}

void judge(Report& report, const CustomRows& rows) {
  const Row& divergent = *rows.divergent;
  if (divergent[column::predicted]) {
    report.verdict.push_back(fmt::format(
        "As written, {:.1f}% of the lane slots do useful work; {}, {:.1f}%; branchless, {:.1f}%.",
        divergent[column::useful].value_or(100), rows.remedy->name(),
        (*rows.remedy)[column::useful].value_or(100), (*rows.branchless)[column::useful].value_or(100)));
  }
  if (!divergent[column::ms]) {
    report.verdict.emplace_back("No winner is named, because no GPU form was timed.");
    return;
  }
  // A remedy must beat the plain code by more than noise to be worth having.
  const Row* best =
      *(*rows.remedy)[column::ms] < *(*rows.branchless)[column::ms] ? rows.remedy : rows.branchless;
  const std::string speed = compared(*(*best)[column::ms], *divergent[column::ms]);
  const bool wins = speed.find("faster") != std::string::npos;
  report.settings.set("winner", wins ? best->name() : divergent.name());
  report.verdict.push_back(
      wins ? fmt::format("The winner is {}: it runs {} divergent.", best->name(), speed)
           : fmt::format(
                 "The winner is divergent, so keep the code as it is: the best remedy, {}, runs {} it.",
                 best->name(), speed));
}

}  // namespace

void throw_stuck(const CustomSettings& settings, unsigned element) {
  throw InputError(fmt::format(
      "element {} met the step limit of {} before done() held: fix the end test, or raise --step-limit",
      element, settings.step_limit));
}

bool same_results(const CustomResults& a, const CustomResults& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(CustomResult)) == 0;
}

void profile_custom(Lab& lab, const CustomSettings& settings) {
  using namespace column;
  const UserCode code = UserCode::parse(settings.path, read_text_file(settings.path));
  require_memory(5.0 * sizeof(CustomResult) * settings.elements, fmt::format("--n {}", settings.elements));
  Report& report = lab.report;
  report.experiment = "custom";
  report.title = fmt::format("The {} in {}, over {} elements", code.is_loop ? "loop" : "branch",
                             in_quotes(code.name), settings.elements);
  report.settings.merge({{"file", code.name},
                         {"kind", code.is_loop ? "loop" : "branch"},
                         {"n", settings.elements},
                         {"step_limit", settings.step_limit},
                         {"winner", {}}});
  report.figures.push_back({Figure::Kind::listing, "The code", code.text});
  lab.explain_efficiency();
  report.legend.emplace_back(
      code.is_loop ? "simd: groups of 16 in step, vectorised as far as the C++ compiler manages."
                   : "simd: sorted by side, and vectorised as far as the C++ compiler manages. Predicted and "
                     "instrumented take the two sides as equally long.");

  std::optional<gpu::Compiled> compiled;
  try {
    compiled = code.compile_for_gpu(lab.device ? lab.device->compute_capability : 90);
  } catch (const GpuError& error) {
    if (!lab.cpu_rows()) throw;
    report.advise(fmt::format("The GPU forms: {}.", gpu::without_cpu_advice(error)));
  }

  Table& table = report.add_table("forms", "Each form, verified before it was timed",
                                  {backend, ms, spread, over_divergent, predicted, instrumented, counter,
                                   useful, over_scalar, not_predicated, branch_efficiency, occupancy});
  std::string no_cpu;
  std::optional<CustomResults> results =
      lab.cpu_rows() ? measure_custom_on_cpu(lab, code, settings, table, no_cpu) : std::nullopt;
  if (!results && !compiled)
    throw InputError(fmt::format("{} does not compile: {}", in_quotes(code.name), no_cpu));
  if (!no_cpu.empty()) report.advise(fmt::format("The CPU rows: {}.", no_cpu));

  const CustomRows rows{&table.add("divergent", Backend::cuda), &table.add("branchless", Backend::cuda),
                        &table.add(code.is_loop ? "refilling" : "regrouped", Backend::cuda)};
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu && compiled) {
      CustomResults on_gpu = measure_custom_on_gpu(lab, code, *compiled, settings, rows);
      if (results && !same_results(*results, on_gpu)) {
        report.verdict.emplace_back(
            "The CPU's results differ from the GPU's, as they may with functions such as sinf. The forms on "
            "each agree.");
      }
      results = std::move(on_gpu);
    }
  }
  if (results) code.is_loop ? predict_loops(lab, *results, rows) : predict_branches(*results, rows);
  table.compare_with("scalar", over_scalar);
  table.compare_with("divergent", over_divergent);
  judge(report, rows);
}

}  // namespace warpbrot::lab
