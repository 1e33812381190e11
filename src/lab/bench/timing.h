// Repeats a measurement until it settles.
#pragma once

#include <functional>
#include <optional>

#include "lab/report/report.h"

namespace warpbrot::lab {

struct Timing {
  double median_ms;
  std::optional<double> spread_pct;  // the middle half of the runs, as a share of the median
  int runs;

  static Timing of(std::vector<double> samples);
  void write_to(Row& row) const;
};

// `run` returns its own time in ms. `first_ms` is that of the run that was verified, which also warmed up;
// it stands as the only sample if a second would overrun `budget_ms`.
Timing time_repeatedly(const std::function<double()>& run, double first_ms, double budget_ms);

}  // namespace warpbrot::lab
