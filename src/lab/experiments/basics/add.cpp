// `basics add`: its sizes, its CPU rows and its verdict.
#include <fmt/format.h>

#include <atomic>
#include <optional>

#include "base/memory.h"
#include "base/tiling.h"
#include "cpu/array_add.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::lab {
namespace {

constexpr double bytes_per_element = 3 * sizeof(float);

template <typename Visit>
void for_each_piece(Lab& lab, std::size_t count, Visit visit) {
  constexpr std::size_t piece = 1 << 18;
  lab.cpu.pool().for_each(divide_up(count, piece), [&](std::size_t index, int /*worker*/) {
    lab.progress.throw_if_cancelled();
    visit(index * piece, std::min(count, (index + 1) * piece));
  });
}

// With a GPU, there are pinned copies too.
double host_bytes(const Lab& lab, std::size_t count) {
  return static_cast<double>(count) * bytes_per_element * (lab.gpu ? 2 : 1);
}

void require_room(const Lab& lab, std::size_t count) {
  const std::string what = fmt::format("adding {} elements", count);
  require_memory(host_bytes(lab, count), what);
  if constexpr (gpu::built_with_cuda) {
    if (lab.gpu) require_gpu_memory(static_cast<double>(count) * bytes_per_element, what);
  }
}

std::vector<std::size_t> sizes_that_fit(Lab& lab) {
  std::vector<std::size_t> sizes;
  try {
    for (std::size_t count = 1000; count <= 100'000'000; count *= 10) {
      require_room(lab, count);
      sizes.push_back(count);
    }
  } catch (const InputError& error) {
    if (sizes.empty()) throw;
    lab.report.advise(fmt::format("Larger sizes: {}.", error.what()));
  }
  return sizes;
}

void add_on_cpu(Lab& lab, const Addends& host, Table& table) {
  const auto measure = [&](const std::string& name, const std::function<void()>& run) {
    Row& row = add_series_row(table, name, Backend::cpu, column::elements, host.count);
    lab.measure_on_cpu(row,
                       {[&] { host.poison(lab); }, run, [&] { return host.count_wrong(lab) == 0; },
                        static_cast<int>(divide_up<std::size_t>(100'000, host.count))},
                       400);
    set_bandwidth(row, static_cast<double>(host.count) * bytes_per_element);
  };
  measure("scalar", [&] { cpu::add_scalar(host.a, host.b, host.sum, host.count); });
  measure("simd", [&] { cpu::add_simd(host.a, host.b, host.sum, host.count); });
  measure("threaded", [&] { cpu::add_threaded(host.a, host.b, host.sum, host.count, lab.cpu.pool()); });
}

// The least time at this size among the rows that `wanted` accepts.
std::optional<double> best_ms(const Table& table, std::size_t count,
                              const std::function<bool(const Row&)>& wanted) {
  std::optional<double> best;
  for (const Row& row : table.rows) {
    if (row[column::elements] != count || !wanted(row)) continue;
    const double ms = row[column::waited].value_or(*row[column::ms]);
    best = std::min(best.value_or(ms), ms);
  }
  return best;
}

void judge(Lab& lab, const Table& table, const std::vector<std::size_t>& sizes) {
  const auto on_cpu = [](const Row& row) { return row.get("backend").text() == "cpu"; };
  const auto named = [](std::vector<std::string> names) {
    return [names = std::move(names)](const Row& row) {
      return std::count(names.begin(), names.end(), row.name()) > 0;
    };
  };
  const auto with_copies = named({"pageable", "pinned", "overlapped"});
  std::vector<std::string>& verdict = lab.report.verdict;
  const std::size_t largest = sizes.back();
  const auto cpu_ms = best_ms(table, largest, on_cpu);
  const auto gpu_ms = best_ms(table, largest, with_copies);
  if (cpu_ms) {
    verdict.push_back(
        fmt::format("At {} elements the best CPU row runs {} the scalar loop. An add is one operation for 12 "
                    "bytes, so memory sets its speed.",
                    largest, compared(*cpu_ms, *best_ms(table, largest, named({"scalar"})))));
  }
  if (!cpu_ms || !gpu_ms) return;

  const auto break_even = [&](const char* key, const char* case_text, const auto& rows, double extra_ms) {
    std::optional<std::size_t> from;
    for (auto size = sizes.rbegin();
         size != sizes.rend() && *best_ms(table, *size, rows) + extra_ms < *best_ms(table, *size, on_cpu);
         ++size)
      from = *size;
    lab.report.settings.set(fmt::format("break_even_elements.{}", key), from);
    verdict.push_back(fmt::format("{}, {}: at {} elements the GPU runs {} the best CPU row.", case_text,
                                  from ? fmt::format("the break-even is at or below {} elements", *from)
                                       : "there is no break-even in the sizes measured",
                                  largest, compared(*best_ms(table, largest, rows) + extra_ms, *cpu_ms)));
  };
  break_even("resident", "With the data already on the GPU", named({"resident"}), 0);
  break_even("with_copies", "With the copies", with_copies, 0);
  break_even("with_startup", "With the copies and the GPU's start-up", with_copies, lab.startup_ms);

  const double cpu_rate = lab.cpu_ceiling(Precision::f32, lab.threads());
  const double gpu_rate = lab.gpu_ceiling(Precision::f32).value_or(0);
  if (gpu_rate <= cpu_rate) {
    verdict.emplace_back("More arithmetic would not help: this CPU multiplies faster than this GPU.");
    return;
  }
  const double gained_ms = 1000 * static_cast<double>(largest) * (1 / cpu_rate - 1 / gpu_rate);
  lab.report.settings.set("break_even_fmas_per_element", *gpu_ms / gained_ms);
  verdict.push_back(
      fmt::format("By the two FMA rates measured here, arithmetic alone would pay for the copies at about "
                  "{:.0f} FMAs an element, and for the start-up too at {:.0f}.",
                  std::ceil(*gpu_ms / gained_ms), std::ceil((*gpu_ms + lab.startup_ms) / gained_ms)));
}

}  // namespace

Row& add_series_row(Table& table, const std::string& series, Backend backend, const Column& axis,
                    std::size_t position) {
  Row& row = table.add(series, backend);
  row.set("series", series);
  row.set(axis, position);
  return row;
}

void set_bandwidth(Row& row, double bytes_moved) {
  row.set(column::bandwidth, bytes_moved / *row[column::ms] / 1e6);
}

void Addends::poison(Lab& lab) const {
  for_each_piece(lab, count, [&](std::size_t first, std::size_t end) {
    std::fill(sum + first, sum + end, std::numeric_limits<float>::quiet_NaN());
  });
}

std::size_t Addends::count_wrong(Lab& lab) const {
  std::atomic<std::size_t> wrong = 0;
  for_each_piece(lab, count, [&](std::size_t first, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t i = first; i < end; ++i) found += sum[i] == a[i] + b[i] ? 0 : 1;
    wrong += found;
  });
  return wrong;
}

void basics_add(Lab& lab, std::optional<std::size_t> count) {
  using namespace column;
  if (count) require_room(lab, *count);
  const std::vector<std::size_t> sizes = count ? std::vector{*count} : sizes_that_fit(lab);
  Report& report = lab.report;
  report.experiment = "add";
  report.title = "C = A + B over floats";
  report.settings.set("n", count);
  Table& table = report.add_table("add", "By size; every element is checked before the timing",
                                  {backend, elements, ms, spread, bandwidth});
  if (sizes.size() > 1) table.charts = {{elements, ms, true, true}, {elements, bandwidth, true, true}};
  Table& stages = report.add_table(
      "stages", fmt::format("Where a whole program's time goes at {} elements, in ms", sizes.back()),
      {startup, allocation, upload, kernel, download});
  stages.stacked = stages.columns;
  Table& slip = report.add_table("slip", "A common mistake: one block of 100 threads for all the elements",
                                 {elements, wrong});

  const std::size_t most = sizes.back();
  const auto arrays = std::make_unique_for_overwrite<float[]>(3 * divide_up<std::size_t>(most, 16) * 16);
  float* const a = arrays.get();
  float* const b = a + divide_up<std::size_t>(most, 16) * 16;
  for_each_piece(lab, most, [&](std::size_t first, std::size_t end) {
    // No two neighbours are alike, so an element in the wrong place is noticed.
    for (std::size_t i = first; i < end; ++i) {
      a[i] = static_cast<float>(i * 2654435761U % 65521) / 16;
      b[i] = static_cast<float>(i % 8191) + 0.5F;
    }
  });
  lab.progress.begin(sizes.size());
  for (const std::size_t size : sizes) {
    const Addends host{a, b, b + (b - a), size};
    if (lab.cpu_rows()) add_on_cpu(lab, host, table);
    if constexpr (gpu::built_with_cuda) {
      if (lab.gpu)
        add_on_gpu(lab, host, table, size == most ? &stages : nullptr, size == most ? &slip : nullptr);
    }
    lab.progress.advance(1);
  }
  report.legend.emplace_back("GB/s counts 12 bytes an element; 8 for the rows that only copy.");
  judge(lab, table, sizes);
}

}  // namespace warpbrot::lab
