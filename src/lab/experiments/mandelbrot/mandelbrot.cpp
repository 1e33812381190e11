#include "lab/experiments/mandelbrot/mandelbrot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <random>

#include "base/memory.h"
#include "base/tiling.h"
#include "lab/bench/excerpt.h"
#include "lab/report/heatmap.h"
#include "model/geometry.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"
#include "simt/kernel_model.h"

namespace warpbrot::lab {
namespace {

using Order = std::vector<std::uint32_t>;

Subject make_subject(Lab& lab, const Recipe& recipe) {
  const View& view = recipe.view;
  constexpr int longest_side = 32768;
  constexpr double bytes_per_pixel = 100;
  if (std::max(view.width, view.height) > longest_side) {
    throw InputError(fmt::format("profile keeps the whole view on the GPU, so its limit is {} pixels a side",
                                 longest_side));
  }
  require_memory(bytes_per_pixel * static_cast<double>(whole(view).size()),
                 fmt::format("profiling {}x{}", view.width, view.height));

  const auto [precision, warning] = choose_precision(view, recipe.precision);
  if (warning) lab.report.verdict.push_back("Take care: " + *warning + ".");
  lab.options.engine.require_kernel_for(view.formula(), precision);
  const GridMaker grid_maker(view, precision, lab.progress);
  Subject subject{
      precision, grid_maker, grid_maker.grid(view),
      render_field(view, {precision, Kernel::simd, true}, Channels(), lab.cpu, lab.progress, grid_maker)};
  subject.most_steps = view.iterations;
  if (is_perturbed(precision)) {
    subject.moves =
        simt::moves_of(view, subject.grid, precision, lab.cpu, lab.progress, lab.options.engine.shortcuts);
    subject.most_steps = *std::max_element(subject.moves.count.begin(), subject.moves.count.end());
  }
  for (const std::uint64_t count : subject.work().count) subject.steps += static_cast<double>(count);
  return subject;
}

// --kernel keeps that kernel and the baseline that it is compared with.
bool wanted(const Lab& lab, const KernelInfo& kernel) {
  const std::optional<Kernel> only = lab.options.engine.kernel;
  if (!only) return true;
  return kernel.kernel == *only ||
         kernel.kernel == (info(*only).backend == Backend::cpu ? Kernel::scalar : Kernel::divergent);
}

// The kernel's own name goes to the setting that the user chose, which comes last.
std::vector<std::pair<std::string, bool>> shortcut_variants(const Lab& lab, const Subject& subject,
                                                            const KernelInfo& kernel) {
  const std::string name(kernel.name);
  // At depth, all kernels share the one shortcut.
  if (is_perturbed(subject.precision)) return {{name, lab.options.engine.shortcuts}};
  if (!kernel.has_shortcuts || !lab.options.engine.shortcuts) return {{name, false}};
  return {{name + ", no shortcuts", false}, {name, true}};
}

void add_cpu_rows(Lab& lab, Table& table, const Subject& subject) {
  Field field = subject.counts;
  const auto add = [&](const std::string& name, const Method& method, cpu::CpuEngine& engine,
                       double ceiling) {
    Row& row = table.add(name, Backend::cpu);
    row.set("kernel", info(method.kernel).name);
    row.set("threads", engine.pool().size());
    row.set("shortcuts", method.shortcuts);
    const Job job{method, {0, 0, field.width, field.height}, {{subject.grid, field.span()}}, std::nullopt};
    lab.measure_on_cpu(row, {[&] { std::fill(field.count.begin(), field.count.end(), ~std::uint64_t{0}); },
                             [&] {
                               lab.progress.begin(field.count.size());
                               engine.run(job, lab.progress);
                             },
                             [&] { return field == subject.counts; }});
    if (const auto operations = subject.operations(method))
      row.set(column::ceiling, 100 * *operations / (*row[column::ms] / 1000) / ceiling);
  };

  cpu::CpuEngine one_thread(1);
  const double of_one = lab.cpu_ceiling(subject.precision, 1);
  const double of_all = lab.threads() > 1 ? lab.cpu_ceiling(subject.precision, lab.threads()) : of_one;
  lab.report.machine.set("cpu_fma_per_s_one_thread", of_one);
  lab.report.machine.set("cpu_fma_per_s", of_all);
  const bool plain_shortcuts = is_perturbed(subject.precision) && lab.options.engine.shortcuts;
  add("scalar", {subject.precision, Kernel::scalar, plain_shortcuts}, one_thread, of_one);
  if (!wanted(lab, info(Kernel::simd))) return;
  if (lab.threads() > 1)
    add("simd, 1 thread", {subject.precision, Kernel::simd, plain_shortcuts}, one_thread, of_one);
  for (const auto& [name, shortcuts] : shortcut_variants(lab, subject, info(Kernel::simd))) {
    add(name, {subject.precision, Kernel::simd, shortcuts}, lab.cpu, of_all);
  }
}

void write_prediction(Row& row, const simt::WarpSlots& slots) {
  row.set(column::predicted, slots.efficiency_pct());
  row.set(column::useful, slots.useful_pct());
  row.set(column::padding, slots.padding_pct());
  row.set(column::divergence, std::max(0.0, 100 - slots.efficiency_pct() - slots.padding_pct()));
}

Row& add_gpu_row(Lab& lab, Table& table, const std::string& name, const Subject& subject,
                 const Method& method, BlockShape block, std::vector<GpuRow>& rows) {
  lab.progress.throw_if_cancelled();
  Row& row = table.add(name, Backend::cuda);
  row.set("kernel", info(method.kernel).name);
  row.set("shortcuts", method.shortcuts);
  row.set("block", shape_text(block));
  write_prediction(row,
                   simt::predict_kernel(method, block, subject.grid, subject.work(), lab.multiprocessors()));
  rows.push_back({&row, {method.precision, method.kernel, method.shortcuts, block}, {}});
  return row;
}

// The same warps as `natural`, so the same divergence, but with the slow ones started first.
Order slowest_warps_first(const Order& natural, const std::vector<std::uint64_t>& counts) {
  std::vector<std::pair<std::uint64_t, std::size_t>> warps;
  for (std::size_t first = 0; first + warp_size <= counts.size(); first += warp_size) {
    warps.emplace_back(*std::max_element(&counts[first], &counts[first] + warp_size), first);
  }
  std::stable_sort(warps.begin(), warps.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  Order order = natural;
  for (std::size_t i = 0; i < warps.size(); ++i)
    std::copy_n(&natural[warps[i].second], warp_size, &order[i * warp_size]);
  return order;
}

void add_order_rows(Lab& lab, const Subject& subject, std::vector<GpuRow>& rows) {
  using namespace column;
  Table& table = lab.report.add_table("order", "The textbook loop over the same pixels in different orders",
                                      {ms, spread, predicted, instrumented, counter, occupancy, busy});
  const std::vector<std::uint64_t>& counts = subject.counts.count;
  Order natural(counts.size());
  std::iota(natural.begin(), natural.end(), 0);
  Order sorted = natural;
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return counts[a] > counts[b]; });
  Order shuffled = natural;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));

  const auto add = [&](const std::string& label, Order order) {
    std::vector<std::uint64_t> work(order.size());
    std::transform(order.begin(), order.end(), work.begin(),
                   [&](std::uint32_t pixel) { return counts[pixel]; });
    Row& row = table.add(label, Backend::cuda);
    write_prediction(row, simt::predict_loop(work));
    rows.push_back({&row, {subject.precision, Kernel::divergent, false}, std::move(order)});
  };
  add("natural", natural);
  add("slow warps first", slowest_warps_first(natural, counts));
  add("sorted", std::move(sorted));
  add("shuffled", std::move(shuffled));
}

void add_sweep_rows(Lab& lab, const Subject& subject, const MandelbrotSweeps& sweeps,
                    std::vector<GpuRow>& rows) {
  using namespace column;
  const std::vector<Column> columns{ms,      predicted,  instrumented, counter,
                                    padding, divergence, imbalance,    occupancy};
  const auto add = [&](Table& table, const std::string& label, BlockShape block, const Column& axis,
                       int position) {
    Row& row = add_gpu_row(lab, table, label, subject,
                           {subject.precision, Kernel::divergent,
                            is_perturbed(subject.precision) && lab.options.engine.shortcuts},
                           block, rows);
    row.set(imbalance, simt::block_imbalance_pct(subject.work(), block));
    row.set(axis, position);
  };
  Table& shapes = lab.report.add_table(
      "warp_shape", "The textbook loop by the shape of a warp, in blocks of 128 threads", columns);
  shapes.charts = {{warp_width, predicted, true}, {warp_width, ms, true}};
  for (const BlockShape warp : sweeps.warps)
    add(shapes, "warp " + shape_text(warp), {warp.width, 4 * warp.height}, warp_width, warp.width);

  Table& sizes = lab.report.add_table(
      "block_size", "The textbook loop by the size of a block, one row of pixels each", columns);
  sizes.charts = {{block_threads, predicted, true}, {block_threads, ms, true}};
  for (const int threads : sweeps.block_sizes)
    add(sizes, fmt::format("block {}", threads), {threads, 1}, block_threads, threads);

  lab.report.legend.emplace_back(
      "padding: slots of lanes that have no pixel. divergence: slots of lanes that wait for their warp. With "
      "warp efficiency they make 100%. imbalance: places in a block that stand empty until its slowest warp "
      "ends.");
}

}  // namespace

Excerpt source_of(const Method& method, Formula formula) {
  if (method.kernel == Kernel::tiled) return excerpt("kernels/escape/tiled.cu", "// A warp is 32 threads", 3);
  if (!formula.is_classic() && is_perturbed(method.precision))
    return excerpt("kernels/perturb/formulas.cu", "if (const Skip skip", 9);
  if (!formula.is_classic() && method.kernel == Kernel::divergent)
    return excerpt("kernels/escape/formulas.cu", "while (probe.stays", 4);
  if (is_perturbed(method.precision))
    return method.kernel == Kernel::fast ? excerpt("kernels/perturb/turn.cuh", "if (const Skip skip", 7)
                                         : excerpt("kernels/perturb/divergent.cu", "while (probe.stays", 1);
  switch (method.kernel) {
    case Kernel::branchless:
      return excerpt("kernels/escape/branchless.cu", "// Selects, not branches", 5);
    case Kernel::unrolled:
      return excerpt("kernels/escape/unrolled.cu", "auto trial", 8);
    case Kernel::refill:
      return excerpt("kernels/escape/refill.cu", "__ballot_sync", 8);
    case Kernel::fast:
      return method.shortcuts ? excerpt("kernels/escape/fast.cuh", "watch.repeats", 1)
                              : excerpt("kernels/escape/fast.cuh", "= fast_steps<", 5);
    default:
      return excerpt("kernels/escape/divergent.cu", "while (probe.stays", 7);
  }
}

Subject profile_mandelbrot(Lab& lab, const Recipe& recipe, const MandelbrotSweeps& sweeps) {
  using namespace column;
  const View& view = recipe.view;
  Subject subject = make_subject(lab, recipe);
  Report& report = lab.report;
  report.experiment = "mandelbrot";
  const auto brief = [](const Decimal& number) {
    return number.text().size() > 24 ? BigFloat(number, 64).to_digits(15).text() + "..." : number.text();
  };
  std::string set = view.formula().is_classic() ? "Mandelbrot" : set_name(view.formula());
  if (view.julia_re && view.julia_im)
    set += fmt::format(" for c = ({}, {})", brief(*view.julia_re), brief(*view.julia_im));
  set.front() = static_cast<char>(std::toupper(set.front()));
  report.title =
      fmt::format("{} at ({}, {}), zoom {}: {}x{}, limit {}, {}", set, brief(view.re), brief(view.im),
                  brief(view.zoom), view.width, view.height, view.iterations, info(subject.precision).name);
  report.settings.merge(view_facts(view));
  report.settings.merge(
      {{"precision", info(subject.precision).name},
       {"shortcuts", lab.options.engine.shortcuts},
       {is_perturbed(subject.precision) ? "sum_of_turns" : "sum_of_counts", subject.steps}});
  if (const auto& reference = subject.grid_maker.reference()) {
    report.settings.set("reference_steps", reference->length());
    report.legend.push_back(fmt::format(
        "At depth a pixel's work is its moves, each a step or a skip: {:.0f} on average here, along a "
        "reference of {} steps. "
        "The model sees lanes that finish early; the counter also sees lanes that skip while others step.",
        subject.steps / static_cast<double>(subject.counts.count.size()), reference->length()));
  }
  report.legend.push_back(fmt::format(
      "ms: the median run. /scalar, /divergent: how many times faster. ceiling: {} / time, as a share of the "
      "FMA rate measured in this run.",
      is_perturbed(subject.precision) ? "6 x the sum of the moves" : "4 x the sum of the counts"));
  if (!view.formula().is_classic())
    report.legend.emplace_back(
        "branchless, unrolled and refill draw only the Mandelbrot set of z^2 + c, as do the tests for its "
        "two "
        "bulbs. Here the one shortcut is to stop where z repeats exactly. Above power 2, there is no "
        "ceiling.");
  lab.explain_efficiency();

  Table& kernels =
      report.add_table("kernels", "Every kernel, each verified before it was timed",
                       {backend, ms, spread, over_scalar, over_divergent, ceiling, predicted, instrumented,
                        counter, useful, not_predicated, branch_efficiency, occupancy});
  if (lab.cpu_rows() && wanted(lab, info(Kernel::scalar))) add_cpu_rows(lab, kernels, subject);

  std::vector<GpuRow> rows;
  for (const KernelInfo& kernel : kernel_table) {
    if (kernel.backend != Backend::cuda || !wanted(lab, kernel)) continue;
    if (!can_draw(kernel.kernel, view.formula(), subject.precision)) continue;
    for (const auto& [label, shortcuts] : shortcut_variants(lab, subject, kernel)) {
      Row& row = add_gpu_row(lab, kernels, label, subject, {subject.precision, kernel.kernel, shortcuts},
                             kernel.block, rows);
      row.source = source_of({subject.precision, kernel.kernel, shortcuts}, view.formula());
      if (shortcuts && !is_perturbed(subject.precision))
        row.set(useful, {});  // how many steps a cycle needs is not known
    }
  }
  if (lab.sweeps() && !lab.options.engine.kernel) {
    if (!is_perturbed(subject.precision)) add_order_rows(lab, subject, rows);
    add_sweep_rows(lab, subject, sweeps, rows);
  }
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu) measure_mandelbrot_on_gpu(lab, subject, rows);
  }
  kernels.compare_with("scalar", over_scalar);
  kernels.compare_with("divergent", over_divergent);
  judge_mandelbrot(report);
  return subject;
}

}  // namespace warpbrot::lab
