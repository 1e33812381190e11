// What the variants of `profile evenodd` look like: their source, and one warp by time.
#include "lab/bench/excerpt.h"
#include "lab/experiments/evenodd/evenodd.h"
#include "lab/report/trace_picture.h"

namespace warpbrot::lab {

Excerpt source_of(Form form) {
  switch (form) {
    case Form::classic_if:
      return excerpt("workloads/classic_parity.h", "if (thread % 2 == 0)", 5);
    case Form::classic_arithmetic:
      return excerpt("workloads/classic_parity.h", "return sum +", 1);
    case Form::branchless:
      return excerpt("kernels/branches/select.cu", "float even = x;", 12);
    case Form::regrouped:
      return excerpt("kernels/branches/regrouped.cu", "const unsigned warp =", 3);
    case Form::partitioned:
      return excerpt("kernels/branches/partitioned.cu", "cub::DevicePartition", 3);
    case Form::prepartitioned:
      return excerpt("kernels/branches/partitioned.cu", "order[thread]", 2);
    case Form::syncthreads:
      return excerpt("kernels/branches/divergent.cu", "__syncthreads();", 1);
    case Form::unsigned_counter:
      return excerpt("kernels/branches/divergent.cu", "using Counter", 1);
    case Form::divergent:
      break;
  }
  return excerpt("kernels/branches/divergent.cu", "if (probe.splits", 7);
}

void draw_first_warp(Report& report, std::span<const float> in, int length) {
  const auto draw = [&](const std::string& title, Form form, Condition condition) {
    std::array<std::uint32_t, 2> sides{};
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned i = form == Form::regrouped ? regrouped_index(lane, 2) : lane;
      if (i < in.size()) sides[path_of({condition, 2, length}, i, in[i])] |= 1U << lane;
    }
    simt::WarpTrace trace{};
    double time = 0;
    for (const std::uint32_t lanes : sides) {
      if (lanes == 0) continue;
      trace.stretches[trace.size++] = {time, lanes, 0};
      time += length;
    }
    trace.stretches[trace.size++] = {time, 0, 0};
    report.figures.push_back({Figure::Kind::svg, title, trace_svg(trace)});
    if (condition == Condition::data)
      report.figures.push_back({Figure::Kind::sketch, title, trace_text(trace), true});
  };
  draw("The first warp's if and else, chosen by index", Form::divergent, Condition::lane);
  draw("The same warp, regrouped: one side, in half the instructions", Form::regrouped, Condition::lane);
  draw("The first warp's if and else, chosen by data", Form::divergent, Condition::data);
}

}  // namespace warpbrot::lab
