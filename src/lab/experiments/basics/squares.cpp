#include <fmt/format.h>

#include "base/memory.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::lab {
namespace {

constexpr std::size_t most_shown = 1'000'000;

std::string listing(const std::vector<std::uint64_t>& squares) {
  constexpr std::size_t shown_at_each_end = 20;
  const std::size_t width = std::to_string(squares.back()).size() + 2;
  std::string text;
  std::size_t column = 0;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (squares.size() > most_shown && i == shown_at_each_end) {
      i = squares.size() - shown_at_each_end;
      text += "\n  ...\n";
      column = 0;
    }
    if (column == std::min<std::size_t>(10, 100 / width)) {
      text += '\n';
      column = 0;
    }
    text += fmt::format("{:>{}}", squares[i], width);
    ++column;
  }
  return text + '\n';
}

}  // namespace

void basics_squares(Lab& lab, std::size_t count) {
  const double bytes = static_cast<double>(count) * sizeof(std::uint64_t);
  const std::string what = fmt::format("an array of {} squares", count);
  require_memory(bytes * (lab.gpu ? 2 : 1), what);
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu) require_gpu_memory(bytes, what);
  }
  Report& report = lab.report;
  report.experiment = "squares";
  report.title = fmt::format("The squares of 0 to {}", count - 1);
  report.settings.set("n", count);
  Table& table = report.add_table("squares", "Every element is checked before the timing",
                                  {column::backend, column::ms, column::spread});

  std::vector<std::uint64_t> squares(count);
  // The check takes another road: each square is the last plus the next odd number.
  const auto correct = [&] {
    std::uint64_t expected = 0;
    for (std::size_t i = 0; i < count; expected += 2 * i++ + 1) {
      if (squares[i] != expected) return false;
    }
    return true;
  };
  lab.measure_on_cpu(table.add("scalar", Backend::cpu),
                     {[&] { std::fill(squares.begin(), squares.end(), ~std::uint64_t{0}); },
                      [&] {
                        for (std::uint64_t i = 0; i < count; ++i) squares[i] = i * i;
                      },
                      correct});
  std::string verdict = "Only the CPU filled the array.";
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu) squares_on_gpu(lab, table, squares);
    verdict = lab.gpu ? fmt::format("The GPU and the CPU agree on all {} elements.", count)
                      : squares_on_simulator(lab, squares);
  }
  report.figures.push_back({Figure::Kind::listing, "The array", listing(squares), true});
  report.verdict.push_back(verdict);
  report.settings.set(
      "last", squares.back() >> 63 == 0 ? Value(squares.back()) : Value(std::to_string(squares.back())));
  if (count <= most_shown) report.values = std::move(squares);
}

}  // namespace warpbrot::lab
