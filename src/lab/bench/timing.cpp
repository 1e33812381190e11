#include "lab/bench/timing.h"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.h"

namespace warpbrot::lab {

Timing Timing::of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const auto quantile = [&](double share) {
    const double at = share * static_cast<double>(samples.size() - 1);
    return std::lerp(samples[static_cast<std::size_t>(at)], samples[static_cast<std::size_t>(std::ceil(at))],
                     at - std::floor(at));
  };
  const double median = quantile(0.5);
  const double spread = 100 * (quantile(0.75) - quantile(0.25)) / median;
  return {median, samples.size() > 1 ? std::optional(spread) : std::nullopt,
          static_cast<int>(samples.size())};
}

void Timing::write_to(Row& row) const {
  row.set(column::ms, median_ms);
  row.set(column::spread, spread_pct);
  row.set("runs", runs);
  if (const auto elements = row[column::elements]) row.set(column::per_element, 1e6 * median_ms / *elements);
}

Timing time_repeatedly(const std::function<double()>& run, double first_ms, double budget_ms) {
  constexpr std::size_t fewest_runs = 3;
  constexpr std::size_t enough_runs = 9;
  constexpr std::size_t most_runs = 101;
  constexpr double settled_pct = 1;
  if (first_ms > budget_ms) return Timing::of({first_ms});

  const Stopwatch clock;
  std::vector<double> samples;
  while (true) {
    samples.push_back(run());
    if (samples.size() < fewest_runs) continue;
    const Timing timing = Timing::of(samples);
    const bool settled = samples.size() >= enough_runs && timing.spread_pct < settled_pct;
    if (settled || samples.size() == most_runs || clock.ms() > budget_ms / 4) return timing;
  }
}

}  // namespace warpbrot::lab
