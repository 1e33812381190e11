// `profile evenodd`: what a branch costs when neighbouring threads take different sides, and the cures.
#pragma once

#include <span>

#include "lab/bench/lab.h"
#include "workloads/sides.h"

namespace warpbrot::lab {

struct EvenOddSettings {
  unsigned elements = 1 << 23;
  int length = 512;
  std::vector<int> paths{1, 2, 3, 4, 8, 16, 32};
  std::vector<int> lengths{1, 4, 16, 32, 64, 128, 256, 512, 1024};
};

// Fills in lab.report.
void profile_evenodd(Lab& lab, const EvenOddSettings& settings);

// What the files of this experiment share.
enum class Form {
  classic_if,
  classic_arithmetic,
  divergent,
  branchless,
  regrouped,
  partitioned,
  prepartitioned,
  syncthreads,
  unsigned_counter
};

struct BranchRow {
  Row* row;
  Form form;
  Branching branching;
  bool counters;
};

namespace column {
constexpr Column paths{"paths", "paths", Format::whole};
constexpr Column length{"side_length", "FMAs in a side", Format::whole};
constexpr Column machine_branches{"machine_branches", "branches in SASS", Format::whole};
}  // namespace column

// What every variant of this form's function must give.
std::vector<float> expected_results(Lab& lab, Form form, const Branching& branching,
                                    std::span<const float> in);
void measure_branches_on_gpu(Lab& lab, std::span<const float> in, const std::vector<BranchRow>& rows);
// Adds what NVRTC makes of the classic example to the report and to its two rows.
void show_classic_code(Lab& lab, Row& with_if, Row& with_arithmetic);
Excerpt source_of(Form form);
// The FMAs of the two sides, by the model.
void draw_first_warp(Report& report, std::span<const float> in, int length);
void judge_evenodd(Report& report);

}  // namespace warpbrot::lab
