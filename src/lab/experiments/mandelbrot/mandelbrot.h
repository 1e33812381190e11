// `profile mandelbrot`: every kernel on one view, and what order, warp shape and block size do to the
// textbook loop.
#pragma once

#include "lab/bench/lab.h"
#include "model/recipe.h"

namespace warpbrot::lab {

struct MandelbrotSweeps {
  std::vector<BlockShape> warps{{32, 1}, {16, 2}, {8, 4}, {4, 8}, {2, 16}, {1, 32}};
  std::vector<int> block_sizes{16, 32, 33, 48, 64, 100, 128, 256, 500, 1024};
};

// The view that is measured, with the counts that every kernel must match.
struct Subject {
  Precision precision;
  GridMaker grid_maker;
  Grid grid;
  Field counts;
  Field moves = {};  // only in a perturbed view
  double steps = 0;  // the sum of the work
  std::uint64_t most_steps = 0;

  [[nodiscard]] const Field& work() const { return moves.width > 0 ? moves : counts; }
  // The fewest that the method's work takes, where that is known: four for a step, and six for a move.
  // Both are for power 2.
  [[nodiscard]] std::optional<double> operations(const Method& method) const {
    if (grid.formula.power > 2) return std::nullopt;
    if (is_perturbed(precision)) return runs_on_floats(precision) ? std::nullopt : std::optional(6 * steps);
    return precision <= Precision::f64 && !method.shortcuts ? std::optional(4 * steps) : std::nullopt;
  }
};

// Fills in lab.report.
Subject profile_mandelbrot(Lab& lab, const Recipe& recipe, const MandelbrotSweeps& sweeps);

// The few lines that set a GPU kernel apart.
Excerpt source_of(const Method& method, Formula formula);

// What the files of this experiment share.
struct GpuRow {
  Row* row;
  Method method;
  std::vector<std::uint32_t> order;  // the pixels, as the threads take them; empty for a grid launch
};

namespace column {
constexpr Column padding{"padding_pct", "padding", Format::percent};
constexpr Column divergence{"divergence_pct", "divergence", Format::percent};
constexpr Column imbalance{"block_imbalance_pct", "imbalance", Format::percent};
constexpr Column warp_width{"warp_width", "warp width", Format::whole};
constexpr Column block_threads{"block_threads", "threads in a block", Format::whole};
}  // namespace column

void measure_mandelbrot_on_gpu(Lab& lab, const Subject& subject, const std::vector<GpuRow>& rows);
void judge_mandelbrot(Report& report);

}  // namespace warpbrot::lab
