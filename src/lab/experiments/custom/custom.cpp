#include "lab/experiments/custom/custom.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/memory.h"
#include "base/text_file.h"
#include "simt/machine/simulated_warp.h"

namespace warpbrot::lab {
namespace {

// Returns the form to recommend, or null. A remedy must beat the plain code by more than noise to be worth
// having.
const Row* judge(Report& report, const CustomRows& rows) {
  const Row& divergent = *rows.divergent;
  if (divergent[column::predicted]) {
    std::string line = fmt::format(
        "As written, {:.1f}% of the lanes are active. Useful work fills {:.1f}% of the lane slots",
        *divergent[column::predicted], *divergent[column::useful]);
    for (const Row* row : {rows.remedy, rows.branchless}) {
      if (const auto useful = (*row)[column::useful])
        line += fmt::format("; {}, {:.1f}%", row->name(), *useful);
    }
    report.verdict.push_back(line + ".");
  }
  const bool is_timed = divergent[column::ms].has_value();
  const auto cost = [&](const Row* row) {
    return (*row)[is_timed ? column::ms : column::slots_for_each].value_or(HUGE_VAL);
  };
  if (cost(&divergent) == HUGE_VAL) {
    report.verdict.emplace_back("No winner is named, because no GPU form was timed or simulated.");
    return nullptr;
  }
  const Row* other = cost(rows.remedy) < cost(rows.branchless) ? rows.remedy : rows.branchless;
  const bool tie = is_tie(cost(other), cost(&divergent));
  const Row* best = !tie && cost(other) < cost(&divergent) ? other : &divergent;
  if (!is_timed) {
    report.verdict.push_back(fmt::format(
        "No winner is named, because no GPU form was timed. {}.",
        best == other ? fmt::format("The form to try is {}, which issues {:.0f}% fewer instructions",
                                    best->name(), 100 - 100 * cost(best) / cost(&divergent))
                      : "No other form issues clearly fewer instructions, so keep the code as it is"));
    return best;
  }
  report.settings.set("winner", best->name());
  const std::string speed = compared(cost(other), cost(&divergent));
  if (tie) {
    report.verdict.push_back(
        fmt::format("It is a tie between divergent and {}, so keep the code as it is.", other->name()));
  } else if (best != other) {
    report.verdict.push_back(
        fmt::format("The winner is divergent, so keep the code as it is: the best remedy, {}, runs {} it.",
                    other->name(), speed));
  } else if (is_tie(cost(rows.remedy), cost(rows.branchless))) {
    report.verdict.push_back(fmt::format("It is a tie between {} and branchless: they run {} divergent.",
                                         rows.remedy->name(), speed));
  } else {
    report.verdict.push_back(fmt::format("The winner is {}: it runs {} divergent.", best->name(), speed));
  }
  return best;
}

}  // namespace

void throw_stuck(const CustomSettings& settings, unsigned element) {
  throw InputError(fmt::format(
      "element {} met the step limit of {} before done() held: fix the end test, or raise --step-limit",
      element, settings.step_limit));
}

void throw_impure(const Row& form) {
  throw InputError("the " + form.name() +
                   " form disagrees: the functions must depend on nothing but their arguments");
}

void advise_of_bound_threads(Lab& lab, const Row& remedy) {
  lab.report.advise(
      fmt::format("The {} form: it moves elements to other threads, which changes this code's results. Use "
                  "i, not threadIdx.",
                  remedy.name()));
}

bool same_results(const CustomResults& a, const CustomResults& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(CustomResult)) == 0;
}

std::string profile_custom(Lab& lab, const CustomSettings& settings) {
  using namespace column;
  UserCode code = UserCode::parse(settings.path, read_text_file(settings.path));
  code.include_folders = settings.include_folders;
  code.include_folders.insert(code.include_folders.begin(),
                              std::filesystem::absolute(settings.path).parent_path());
  require_memory(5.0 * sizeof(CustomResult) * settings.elements, fmt::format("--n {}", settings.elements));
  Report& report = lab.report;
  report.experiment = "custom";
  report.title = fmt::format("The {} in {}, over {} elements", code.is_loop ? "loop" : "branch",
                             in_quotes(code.name), settings.elements);
  report.settings.merge({{"file", code.name},
                         {"kind", code.is_loop ? "loop" : "branch"},
                         {"n", settings.elements},
                         {"step_limit", settings.step_limit},
                         {"simulated_elements", {}},
                         {"winner", {}}});
  report.figures.push_back({Figure::Kind::listing, "The code", code.text});
  report.legend.emplace_back(
      "Warp efficiency is the share of a warp's 32 lanes that are active: predicted, by the simulator; "
      "counter, by the hardware. useful: the share of all lane slots that did needed work.");
  report.legend.emplace_back(
      code.is_loop ? "simd: groups of 16 in step, vectorised as far as the C++ compiler manages."
                   : "simd: sorted by side, and vectorised as far as the C++ compiler manages.");

  std::optional<gpu::Compiled> compiled;
  std::string no_gpu;
  try {
    compiled = code.compile_for_gpu(lab.device ? lab.device->compute_capability : 90, lab.progress);
  } catch (const GpuError& error) {
    if (!lab.cpu_rows()) throw;
    no_gpu = gpu::without_cpu_advice(error);
    report.advise(fmt::format("The GPU forms: {}.", no_gpu));
  }

  Table& table =
      report.add_table("forms", "Each form, verified before it was timed",
                       {backend, ms, spread, over_divergent, predicted, counter, useful, slots_for_each,
                        over_scalar, not_predicated, branch_efficiency, occupancy});
  std::string no_cpu;
  std::optional<CustomResults> results =
      lab.cpu_rows() ? measure_custom_on_cpu(lab, code, settings, table, no_cpu) : std::nullopt;
  if (!results && !compiled)
    throw InputError(
        fmt::format("{} does not compile: {}\nNor for a GPU: {}", in_quotes(code.name), no_cpu, no_gpu));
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
  unsigned longest = results ? std::ranges::max(*results, {}, &CustomResult::steps).steps : 0;
  try {
    if (compiled) longest = simulate_custom(lab, code, *compiled, settings, rows, longest);
  } catch (const simt::Fault& fault) {
    if (!results) throw InputError(fault.what());
    report.advise(fmt::format("The predictions: {}.", fault.what()));
  }
  table.compare_with("scalar", over_scalar);
  table.compare_with("divergent", over_divergent);
  const Row* best = judge(report, rows);
  if (best == nullptr) return {};
  const std::string form = code.plain_form(best->name(), longest);
  report.figures.push_back(
      {Figure::Kind::listing,
       fmt::format("The {} form, to put after your code; --save writes both", best->name()), form, true});
  return code.text + "\n" + form;
}

}  // namespace warpbrot::lab
