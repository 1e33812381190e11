#include "lab/experiments/evenodd/evenodd.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <random>
#include <set>

#include "base/memory.h"
#include "base/tiling.h"
#include "cpu/branches.h"
#include "simt/warp_model.h"

namespace warpbrot::lab {
namespace {

using cpu::BranchForm;

bool is_classic(Form form) {
  return form == Form::classic_if || form == Form::classic_arithmetic;
}

std::vector<float> random_values(unsigned count) {
  std::mt19937 random(1);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() >> 8) * 0x1p-23F - 1;
  return values;
}

void run_on_cpu(Lab& lab, Form form, const Branching& branching, BranchForm how, bool all_threads,
                std::span<const float> in, std::span<float> out) {
  constexpr std::size_t piece = 4096;
  const auto run_piece = [&](std::size_t index, int /*worker*/) {
    lab.progress.throw_if_cancelled();
    const auto first = static_cast<unsigned>(index * piece);
    const auto count = static_cast<unsigned>(std::min(piece, in.size() - first));
    is_classic(form) ? cpu::run_classic_parity(how, in.data(), out.data(), first, count)
                     : cpu::run_branches(how, branching, in.data(), out.data(), first, count);
  };
  const std::size_t pieces = divide_up(in.size(), piece);
  if (all_threads) return lab.cpu.pool().for_each(pieces, run_piece);
  for (std::size_t index = 0; index < pieces; ++index) run_piece(index, 0);
}

simt::WarpSlots predict(Form form, const Branching& branching, std::span<const float> in) {
  const auto count = static_cast<unsigned>(in.size());
  const unsigned group = warp_size * branching.paths;
  std::vector<std::int8_t> paths(form == Form::regrouped ? divide_up(count, group) * group : count);
  for (unsigned thread = 0; thread < paths.size(); ++thread) {
    const unsigned index = form == Form::regrouped ? regrouped_index(thread, branching.paths) : thread;
    paths[thread] =
        static_cast<std::int8_t>(index >= count             ? -1
                                 : form == Form::branchless ? 0
                                                            : path_of(branching, index, in[index]));
  }
  if (form == Form::partitioned || form == Form::prepartitioned) {
    std::partition(paths.begin(), paths.end(), [](std::int8_t path) { return path == 0; });
  }
  simt::WarpSlots slots = simt::predict_branch(paths);
  if (form == Form::branchless) slots.useful /= branching.paths;
  return slots;
}

class Experiment {
 public:
  Experiment(Lab& lab, const EvenOddSettings& settings)
      : lab_(lab), settings_(settings), in_(random_values(settings.elements)) {}

  void run() {
    classic();
    two_sides("lane", "Two long sides, chosen by the thread's index", Condition::lane,
              {{"regrouped", Form::regrouped}});
    two_sides("data", "Two long sides, chosen by random data", Condition::data,
              {{"partitioned", Form::partitioned}, {"already partitioned", Form::prepartitioned}});
    if (lab_.cpu_rows()) misprediction();
    folklore();
    draw_first_warp(lab_.report, in_, settings_.length);
    if (lab_.sweeps()) sweeps();
    if constexpr (gpu::built_with_cuda) {
      if (lab_.gpu) measure_branches_on_gpu(lab_, in_, gpu_rows_);
    }
  }

 private:
  using Variants = std::vector<std::pair<std::string, Form>>;

  Row& add_gpu_row(Table& table, const std::string& name, Form form, const Branching& branching,
                   bool counters = true) {
    lab_.progress.throw_if_cancelled();
    Row& row = table.add(name, Backend::cuda);
    row.set(column::elements, in_.size());
    gpu_rows_.push_back({&row, form, branching, counters});
    if (shown_.insert(form).second) row.source = source_of(form);
    if (is_classic(form)) return row;
    row.set(column::paths, branching.paths);
    row.set(column::length, branching.length);
    // The length of a side does not enter the model, and most rows differ in nothing else.
    const auto [known, is_new] = predictions_.try_emplace({form, branching.condition, branching.paths});
    if (is_new) known->second = predict(form, branching, in_);
    const simt::WarpSlots& slots = known->second;
    row.set(column::predicted, slots.efficiency_pct());
    row.set(column::useful, slots.useful_pct());
    return row;
  }

  void add_cpu_row(Table& table, const std::string& name, Form form, const Branching& branching,
                   BranchForm how, bool all_threads, std::span<const float> in) {
    Row& row = table.add(name, Backend::cpu);
    row.set(column::elements, in.size());
    row.set("threads", all_threads ? lab_.threads() : 1);
    const std::vector<float> expected = expected_results(lab_, form, branching, in);
    std::vector<float> out(in.size());
    lab_.measure_on_cpu(row,
                        {[&] { std::fill(out.begin(), out.end(), std::numeric_limits<float>::quiet_NaN()); },
                         [&] { run_on_cpu(lab_, form, branching, how, all_threads, in, out); },
                         [&] { return out == expected; }},
                        400);
  }

  // The first elements, as many as one core gets through in a moment.
  [[nodiscard]] std::span<const float> cpu_share(int length) const {
    return std::span(in_).first(
        std::min<std::size_t>(in_.size(), std::clamp((1 << 26) / length, 64, 1 << 20)));
  }

  void add_cpu_rows(Table& table, Form form, const Branching& branching) {
    if (!lab_.cpu_rows()) return;
    const auto in = cpu_share(branching.length);
    add_cpu_row(table, "scalar", form, branching, BranchForm::scalar, false, in);
    add_cpu_row(table, "simd, 1 thread", form, branching, BranchForm::simd, false, in);
    add_cpu_row(table, "simd, all threads", form, branching, BranchForm::simd, true, in);
  }

  void classic() {
    using namespace column;
    Table& table =
        lab_.report.add_table("classic", "The classic: sum++ on even threads, sum += 2 on odd ones",
                              {backend, ms, per_element, predicted, counter, machine_branches, branches});
    const Branching one_step{Condition::lane, 2, 1};
    add_cpu_rows(table, Form::classic_if, one_step);
    Row& with_if = add_gpu_row(table, "with if", Form::classic_if, one_step);
    Row& with_arithmetic = add_gpu_row(table, "with arithmetic", Form::classic_arithmetic, one_step);
    for (Row& row : table.rows) row.set("ptx_branches", {});  // no column shows it, but JSON keeps the key
    show_classic_code(lab_, with_if, with_arithmetic);
  }

  void two_sides(const std::string& id, const std::string& title, Condition condition,
                 const Variants& remedies) {
    using namespace column;
    Table& table = lab_.report.add_table(
        id, title,
        {backend, ms, per_element, over_divergent, predicted, instrumented, counter, useful, elements, spread,
         over_scalar, not_predicated, branch_efficiency, occupancy});
    const Branching branching{condition, 2, settings_.length};
    add_cpu_rows(table, Form::divergent, branching);
    add_gpu_row(table, "divergent", Form::divergent, branching);
    add_gpu_row(table, "branchless", Form::branchless, branching);
    for (const auto& [label, form] : remedies) add_gpu_row(table, label, form, branching);
  }

  void misprediction() {
    using namespace column;
    const Branching branching{Condition::data, 2, 2};
    Table& table = lab_.report.add_table(
        "misprediction", "The CPU's own trouble with that data: mispredicted branches, with sides of 2 FMAs",
        {backend, ms, spread, elements, per_element});
    const auto in = cpu_share(branching.length);
    std::vector<float> partitioned(in.begin(), in.end());
    std::stable_partition(partitioned.begin(), partitioned.end(),
                          [&](float value) { return path_of(branching, 0, value) == 0; });
    add_cpu_row(table, "branch, random order", Form::divergent, branching, BranchForm::scalar, false, in);
    add_cpu_row(table, "branch, partitioned", Form::divergent, branching, BranchForm::scalar, false,
                partitioned);
    add_cpu_row(table, "select, random order", Form::divergent, branching, BranchForm::scalar_select, false,
                in);
  }

  void folklore() {
    using namespace column;
    Table& table = lab_.report.add_table("folklore", "Folklore, tried on the divergent kernel",
                                         {ms, spread, predicted, instrumented, counter});
    for (const auto& [label, form] : Variants{{"int counter, no barrier", Form::divergent},
                                              {"with __syncthreads()", Form::syncthreads},
                                              {"unsigned counter", Form::unsigned_counter}}) {
      add_gpu_row(table, label, form, {Condition::lane, 2, settings_.length});
    }
  }

  void sweeps() {
    using namespace column;
    const auto add = [&](Table& table, const std::string& series, const std::string& point, Form form,
                         const Branching& branching, bool counters) {
      add_gpu_row(table, series + ", " + point, form, branching, counters).set("series", series);
    };
    Table& by_paths = lab_.report.add_table("paths", "By the number of paths, chosen by the thread's index",
                                            {ms, spread, predicted, instrumented, counter});
    by_paths.charts = {{paths, predicted, true}, {paths, ms, true, true}};
    for (const auto& [series, form] :
         Variants{{"divergent", Form::divergent}, {"regrouped", Form::regrouped}}) {
      for (const int count : settings_.paths)
        add(by_paths, series, fmt::format("{} path{}", count, count == 1 ? "" : "s"), form,
            {Condition::lane, count, settings_.length}, true);
    }
    if (!lab_.gpu) return;  // the model sees no difference between short sides and long ones
    Table& by_length = lab_.report.add_table("length", "By the length of a side, chosen by random data",
                                             {ms, spread, predicted, instrumented});
    by_length.charts = {{length, ms, true, true}};
    for (const int fmas : settings_.lengths) {
      for (const auto& [series, form] : Variants{{"divergent", Form::divergent},
                                                 {"branchless", Form::branchless},
                                                 {"partitioned", Form::partitioned}}) {
        add(by_length, series, fmt::format("length {}", fmas), form, {Condition::data, 2, fmas}, false);
      }
    }
  }

  Lab& lab_;
  const EvenOddSettings& settings_;
  std::vector<float> in_;
  std::vector<BranchRow> gpu_rows_;
  std::set<Form> shown_;
  std::map<std::tuple<Form, Condition, int>, simt::WarpSlots> predictions_;
};

}  // namespace

std::vector<float> expected_results(Lab& lab, Form form, const Branching& branching,
                                    std::span<const float> in) {
  std::vector<float> out(in.size());
  run_on_cpu(lab, form, branching, BranchForm::simd, true, in, out);
  return out;
}

void profile_evenodd(Lab& lab, const EvenOddSettings& settings) {
  require_memory(20.0 * settings.elements, fmt::format("--n {}", settings.elements));
  Report& report = lab.report;
  report.experiment = "evenodd";
  report.title =
      fmt::format("Even and odd: {} elements, sides of {} FMAs", settings.elements, settings.length);
  report.settings.merge({{"n", settings.elements}, {"side_length", settings.length}});
  report.legend.emplace_back(
      "CPU rows take only the first elements, so compare ns/element. /scalar, /divergent: how many times "
      "faster for each element.");
  lab.explain_efficiency();
  Experiment(lab, settings).run();
  for (Table& table : report.tables) {
    table.compare_with("scalar", column::over_scalar, column::per_element);
    table.compare_with("divergent", column::over_divergent, column::per_element);
  }
  judge_evenodd(report);
}

}  // namespace warpbrot::lab
