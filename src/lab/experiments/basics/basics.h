// `warpbrot basics`: first steps on a GPU, measured as the lab measures. Each fills in lab.report.
#pragma once

#include <optional>

#include "lab/bench/lab.h"

namespace warpbrot::kernels {
struct Greeting;
}

namespace warpbrot::lab {

// Only CUDA builds have these two. With `print`, the threads write to standard output.
void basics_hello(Lab& lab, unsigned blocks, unsigned threads, bool print);
void basics_transfer(Lab& lab);

void basics_squares(Lab& lab, std::size_t count);
// Without a count, sweeps from a thousand to a hundred million.
void basics_add(Lab& lab, std::optional<std::size_t> count);

// What the files of these experiments share.

namespace column {
constexpr Column bandwidth{"gb_per_s", "GB/s", Format::figures};
constexpr Column bytes{"bytes", "bytes", Format::whole};
constexpr Column wrong{"wrong_elements", "wrong elements", Format::whole};
constexpr Column startup{"stages_ms.startup", "start-up", Format::figures};
constexpr Column allocation{"stages_ms.allocation", "allocation", Format::figures};
constexpr Column upload{"stages_ms.upload", "upload", Format::figures};
constexpr Column kernel{"stages_ms.kernel", "kernel", Format::figures};
constexpr Column download{"stages_ms.download", "download", Format::figures};
constexpr Column waited{"wall_ms", "ms by the host's clock", Format::figures};
}  // namespace column

struct Addends {
  const float* a;
  const float* b;
  float* sum;
  std::size_t count;

  void poison(Lab& lab) const;
  // Checks every element.
  [[nodiscard]] std::size_t count_wrong(Lab& lab) const;
};

// A row of one of several lines in a chart.
Row& add_series_row(Table& table, const std::string& series, Backend backend, const Column& axis,
                    std::size_t position);
// From the row's time.
void set_bandwidth(Row& row, double bytes_moved);

void require_gpu_memory(double bytes, std::string_view what);
// Returns a line for the verdict.
std::string squares_on_simulator(Lab& lab, const std::vector<std::uint64_t>& expected);
std::vector<kernels::Greeting> simulated_greetings(Lab& lab, unsigned blocks, unsigned threads, bool print);
void squares_on_gpu(Lab& lab, Table& table, const std::vector<std::uint64_t>& expected);
// `stages` and `slip` are filled in unless they are null.
void add_on_gpu(Lab& lab, const Addends& host, Table& table, Table* stages, Table* slip);
void measure_palette_reads(Lab& lab);

}  // namespace warpbrot::lab
