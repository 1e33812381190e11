#include "lab/experiments/abs/abs.h"

#include <fmt/format.h>

#include "lab/bench/excerpt.h"
#include "model/geometry.h"
#include "render/pipeline.h"
#include "simt/kernel_model.h"

namespace warpbrot::lab {
namespace {

// Most orbits here are chaotic and never escape, so lanes differ in their signs and little else.
View chaotic_hull() {
  return {.re = Decimal("-0.4"),
          .im = Decimal("-0.8"),
          .zoom = Decimal("200"),
          .width = 1024,
          .height = 512,
          .iterations = 500,
          .family = Family::burning_ship};
}

void judge_absolute_value(Report& report, const Table& table) {
  report.verdict.push_back(fmt::format(
      "Neighbours' orbits soon fall into different quadrants, so a branch on the signs keeps {:.1f}% of the "
      "lanes busy. A select keeps {:.1f}%, as it loses only the lanes whose pixels have escaped.",
      table.number("branch", column::predicted).value_or(0),
      table.number("select", column::predicted).value_or(0)));
  const auto select = table.number("select", column::ms);
  const auto branch = table.number("branch", column::ms);
  const auto short_if = table.number("short if", column::ms);
  if (select && branch && short_if)
    report.verdict.push_back(
        fmt::format("The select runs {} the branch, which also pays for a call, and {} the short if.",
                    compared(*select, *branch), compared(*select, *short_if)));
}

}  // namespace

void profile_absolute_value(Lab& lab) {
  using namespace column;
  const View view = chaotic_hull();
  Report& report = lab.report;
  report.experiment = "abs";
  report.title = fmt::format("The Burning Ship's absolute value: {}x{}, limit {}, f64", view.width,
                             view.height, view.iterations);
  report.settings.merge(view_facts(view));
  report.legend.emplace_back(
      "branch: a side for like signs and one for unlike, each kept out of line so that the branch survives. "
      "short if: 'if (x < 0) x = -x', which the model expects the compiler to make a select. select: "
      "fabs().");
  lab.explain_efficiency();

  const Grid grid = make_grid(view, Precision::f64);
  const Field counts =
      render_field(view, {Precision::f64, Kernel::simd, true}, Channels(), lab.cpu, lab.progress);
  const Method textbook{Precision::f64, Kernel::divergent, false};
  const simt::WarpSlots selecting =
      simt::predict_kernel(textbook, info(textbook.kernel).block, grid, counts, lab.multiprocessors());
  Table& table =
      report.add_table("forms", "Three forms of one step, each verified before it was timed",
                       {ms, spread, predicted, instrumented, counter, not_predicated, branch_efficiency});
  const auto add = [&](const char* form, const simt::WarpSlots& slots, std::string_view code, int lines) {
    Row& row = table.add(form, Backend::cuda);
    row.set(predicted, slots.efficiency_pct());
    row.source = excerpt("kernels/branches/absolute_value.cu", code, lines);
  };
  add("branch", simt::predict_branch_on_signs(grid, view.width, view.height), "if ((z.re < 0) == (z.im < 0))",
      2);
  add("short if", selecting, "if (z.re < 0) z.re", 3);
  add("select", selecting, "{fabs(z.re)", 1);
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu) measure_absolute_value_on_gpu(lab, grid, counts, table);
  }
  judge_absolute_value(report, table);
}

}  // namespace warpbrot::lab
