// The evidence that the classic example has no branch: the compiler's own output.
#include <fmt/core.h>

#include "base/text.h"
#include "lab/bench/embedded.h"
#include "lab/experiments/evenodd/evenodd.h"

namespace warpbrot::lab {
namespace {

// The instructions of a kernel around `function`, without declarations, labels and line numbers.
std::vector<std::string> instructions_of(const Lab& lab, std::string_view function) {
  const std::string source = fmt::format(
      "#include \"workloads/classic_parity.h\"\n"
      "extern \"C\" __global__ void classic(float* sum) {{ sum[threadIdx.x] = warpbrot::{}(threadIdx.x, "
      "sum[threadIdx.x]); }}\n",
      function);
  const std::string ptx =
      gpu::compile(source, embedded_sources(), lab.device ? lab.device->compute_capability : 90).ptx;
  std::vector<std::string> instructions;
  for (const std::string_view line : split(ptx, '\n')) {
    const std::string_view text = trimmed(line);
    if (text.ends_with(';') && !text.starts_with('.')) instructions.push_back(replaced(text, " \t", " "));
  }
  return instructions;
}

void count_branches(Row& row, const std::vector<std::string>& instructions) {
  const auto branches = std::count_if(instructions.begin(), instructions.end(), [](const std::string& text) {
    return text.starts_with("bra") || text.find(" bra") != std::string::npos;
  });
  row.set(column::ptx_branches, branches);
  if (branches == 0) row.set(column::predicted, 100.0);
}

}  // namespace

void show_classic_code(Lab& lab, Row& with_if, Row& with_arithmetic) {
  try {
    const auto branching = instructions_of(lab, "parity_with_if");
    const auto arithmetic = instructions_of(lab, "parity_with_arithmetic");
    count_branches(with_if, branching);
    count_branches(with_arithmetic, arithmetic);
    std::string listing = fmt::format("  {:<50}{}\n", "with if", "with arithmetic");
    for (std::size_t i = 0; i < std::max(branching.size(), arithmetic.size()); ++i) {
      const auto line = [i](const std::vector<std::string>& lines) {
        return i < lines.size() ? lines[i] : "";
      };
      listing += fmt::format("  {:<50}{}\n", line(branching), line(arithmetic));
    }
    lab.report.figures.push_back({Figure::Kind::listing,
                                  "The classic, as PTX: a branch would be 'bra', and 'selp' is a select",
                                  listing, true});
  } catch (const GpuError& error) {
    lab.report.advise(fmt::format("The compiler's output: {}.", gpu::without_cpu_advice(error)));
  }
}

}  // namespace warpbrot::lab
