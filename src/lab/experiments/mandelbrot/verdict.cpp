// Puts the figures of `profile mandelbrot` into words.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lab/experiments/mandelbrot/mandelbrot.h"

namespace warpbrot::lab {
namespace {

// The row with the least of `column`, or with the most.
const Row* extreme(const Table& table, const Column& column, double sign = 1) {
  const Row* best = nullptr;
  for (const Row& row : table.rows) {
    if (row[column] && (best == nullptr || sign * *row[column] < sign * *(*best)[column])) best = &row;
  }
  return best;
}

// "a", or "a tie of a / b": all whose time is within noise of the best, or whose share prints the same.
std::string best_names(const Table& table, const Row& best, const Column& column) {
  std::vector<std::string> names{best.name()};
  for (const Row& row : table.rows) {
    if (&row == &best || !row[column]) continue;
    if (column.format == Format::percent
            ? cell_text(row[column], column.format) == cell_text(best[column], column.format)
            : is_tie(*row[column], *best[column]))
      names.push_back(row.name());
  }
  return names.size() == 1 ? names.front() : fmt::format("a tie of {}", fmt::join(names, " / "));
}

void judge_kernels(const Table& table, std::vector<std::string>& verdict) {
  const auto ms = [&](std::string_view name) { return table.number(name, column::ms); };
  if (const Row* fastest = extreme(table, column::ms)) {
    std::string line = fmt::format("Fastest: {}, in {} ms", best_names(table, *fastest, column::ms),
                                   cell_text(ms(fastest->name()), Format::figures));
    for (const char* baseline : {"divergent", "scalar"}) {
      if (ms(baseline) && fastest->name() != baseline)
        line += fmt::format(", {} {}", compared(*ms(fastest->name()), *ms(baseline)), baseline);
    }
    verdict.push_back(line + ".");
  }
  for (const Row& row : table.rows) {
    if (row[column::ceiling].value_or(0) > 100)
      verdict.push_back(
          fmt::format("A disturbed measurement: {} shows {:.1f}% of the ceiling, which cannot be. The "
                      "machine was busy or changed its clock while the ceiling was measured: run again.",
                      row.name(), *row[column::ceiling]));
  }
  if (const auto efficiency = table.number("divergent", column::predicted)) {
    verdict.push_back(
        fmt::format("The textbook loop keeps {:.1f}% of its lanes busy here, so curing divergence alone can "
                    "make it {:.2f} times as fast at most.",
                    *efficiency, 100 / *efficiency));
  }
  if (const Row* row = table.find("branchless")) {
    const std::string speed =
        ms("branchless") && ms("divergent")
            ? fmt::format(" It runs {} divergent.", compared(*ms("branchless"), *ms("divergent")))
            : "";
    verdict.push_back(fmt::format(
        "branchless scores {:.1f}% in warp efficiency, and {:.1f}% of its lane slots do useful work.{}",
        *(*row)[column::predicted], *(*row)[column::useful], speed));
  }
}

void judge_order(const Table& table, std::vector<std::string>& verdict) {
  const auto ms = [&](std::string_view name) { return table.number(name, column::ms); };
  const auto efficiency = [&](std::string_view name) { return *table.number(name, column::predicted); };
  verdict.push_back(
      fmt::format("Order alone moves warp efficiency from {:.1f}% (shuffled) through {:.1f}% (natural) to "
                  "{:.1f}% (sorted).",
                  efficiency("shuffled"), efficiency("natural"), efficiency("sorted")));
  if (!ms("natural")) return;
  verdict.back() += fmt::format(" Shuffled runs {} sorted.", compared(*ms("shuffled"), *ms("sorted")));
  const auto share = [&](std::string_view slower, std::string_view faster) {
    return std::max(0.0, 100 * (*ms(slower) - *ms(faster)) / *ms("natural"));
  };
  verdict.push_back(
      fmt::format("Of the time in natural order, {:.0f}% is load imbalance, which goes when the slow warps "
                  "start first, and {:.0f}% is divergence, which goes only with sorting.",
                  share("natural", "slow warps first"), share("slow warps first", "sorted")));
}

void judge_sweep(const Table& table, std::vector<std::string>& verdict) {
  const Row* best = extreme(table, column::predicted, -1);
  std::string line = fmt::format("Best warp efficiency in its sweep ({:.1f}%): {}",
                                 *(*best)[column::predicted], best_names(table, *best, column::predicted));
  if (const Row* fastest = extreme(table, column::ms))
    line += ". Best time: " + best_names(table, *fastest, column::ms);
  if (const Row* padded = extreme(table, column::padding, -1); *(*padded)[column::padding] > 5) {
    line += fmt::format("; {} loses {:.0f}% to padding, which is not divergence", padded->name(),
                        *(*padded)[column::padding]);
  }
  verdict.push_back(line + ".");
}

}  // namespace

void judge_mandelbrot(Report& report) {
  for (const Table& table : report.tables) {
    if (table.rows.empty()) continue;
    (table.id == "kernels" ? judge_kernels
     : table.id == "order" ? judge_order
                           : judge_sweep)(table, report.verdict);
  }
}

}  // namespace warpbrot::lab
