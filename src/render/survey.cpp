#include "render/survey.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "base/stopwatch.h"
#include "base/tiling.h"
#include "model/geometry.h"

namespace warpbrot {
namespace {

// About `samples` pixels, evenly spread.
Patch sparse_patch(const View& view, double samples) {
  const double pixels = static_cast<double>(view.width) * view.height;
  const double along_a_strip = std::max(view.width, view.height) / samples;
  const int stride = std::max(1, static_cast<int>(std::max(std::sqrt(pixels / samples), along_a_strip)));
  const int x = (view.width - 1) % stride / 2;
  const int y = (view.height - 1) % stride / 2;
  return {x, y, divide_up(view.width - x, stride), divide_up(view.height - y, stride), stride};
}

Field sample(const Grid& grid, const Patch& patch, const Method& method, Channels channels, Engine& engine,
             Progress& progress) {
  Field field(patch.width, patch.height, channels);
  progress.begin(patch.size());
  engine.run({method, patch, {{grid, field.span()}}, std::nullopt}, progress);
  return field;
}

// In rising order.
std::vector<std::uint64_t> escape_counts(const View& view, double samples, const Method& method,
                                         Engine& engine, const GridMaker& grid_maker, Progress& progress) {
  auto counts =
      sample(grid_maker.grid(view), sparse_patch(view, samples), method, Channels(), engine, progress).count;
  std::erase(counts, view.iterations);
  std::sort(counts.begin(), counts.end());
  return counts;
}

// Up to the next of 1, 2, 5, 10, 20, ...
std::uint64_t round_number(std::uint64_t at_least) {
  for (std::uint64_t power = 1;; power *= 10) {
    for (const std::uint64_t factor : {1, 2, 5}) {
      if (factor * power >= at_least) return factor * power;
    }
  }
}

constexpr std::uint64_t longest_other_reference = 4'096'000;

// For a view in which nothing escapes. At depth, whole lengths of the reference are skipped, and it is those
// that count.
std::uint64_t patience_for(const View& view, const GridMaker& grid_maker) {
  const deep::Reference* const reference = grid_maker.reference().get();
  const std::uint64_t length = reference != nullptr ? reference->record().findings.end.length : 0;
  if (view.formula().is_classic()) return std::max<std::uint64_t>(1 << 24, length << 14);
  // The pixels skip all of a reference that has not ended.
  if (reference != nullptr && reference->ending() == deep::Ending::limit) return longest_other_reference;
  const std::uint64_t patience = std::max<std::uint64_t>(1'024'000, length << 8);
  return view.formula().is_julia ? std::min(patience, longest_other_reference) : patience;
}

// If 0 escapes, a Julia set has no interior, and what looks like it takes about as long. Else this is 0.
std::uint64_t count_of_critical_point(View view, Engine& engine, Progress& progress) {
  if (!view.formula().is_julia) return 0;
  view.re = view.im = Decimal();
  view.zoom = Decimal("1");
  view.width = view.height = 1;
  view.iterations = longest_other_reference;
  const Method direct{Precision::f64, default_kernel(engine.backend())};
  const std::vector<std::uint64_t> counts = escape_counts(view, 1, direct, engine, GridMaker(), progress);
  return counts.empty() ? 0 : counts.front();
}

}  // namespace

AutomaticLimit automatic_iterations(View view, const Method& method, Engine& engine, GridMaker grid_maker,
                                    Progress& progress) {
  constexpr std::uint64_t least = 1000;
  constexpr std::uint64_t growth = 4;
  constexpr double samples = 4096;
  constexpr std::size_t stragglers = 2;  // of those samples: a twentieth of a percent
  constexpr std::uint64_t longest_reference = 65'536'000;

  const bool is_classic = view.formula().is_classic();
  if (is_classic) {
    // Until the reference has ended, no pixel can escape. So it is computed first, and only once.
    view.iterations = longest_reference;
    grid_maker = GridMaker(view, method.precision, progress, grid_maker);
    const std::shared_ptr<const deep::Reference> reference = grid_maker.reference();
    if (reference && reference->proves_interior(view)) return {least, std::nullopt};
    if (reference && reference->ending() == deep::Ending::limit) return {least, longest_reference};
  }
  const auto counts_of = [&](double some) {
    // The other formulas' references are dearer, and that of 0 may never end. They grow with the limit.
    if (!is_classic) grid_maker = GridMaker(view, method.precision, progress, grid_maker);
    return escape_counts(view, some, method, engine, grid_maker, progress);
  };

  view.iterations = growth * std::max(least, count_of_critical_point(view, engine, progress));
  bool has_none = counts_of(samples / 16).empty();
  while (has_none && view.iterations < patience_for(view, grid_maker)) {
    view.iterations *= growth;
    has_none = counts_of(samples / 16).empty();
  }
  const std::uint64_t tried = view.iterations;
  // With no proof of interior, the larger sample can afford only as many steps in all.
  if (has_none && !is_classic) view.iterations /= 16;
  for (;; view.iterations *= growth) {
    const auto counts = counts_of(samples);
    if (counts.empty()) return {least, std::max(tried, view.iterations)};
    const std::uint64_t needed = counts[counts.size() - 1 - std::min(stragglers, counts.size() - 1)];
    if (needed * growth <= view.iterations || view.iterations * growth > limits::iterations) {
      return {std::clamp(round_number(needed + needed / 2), least, limits::iterations), std::nullopt, true};
    }
  }
}

double estimate_cpu_seconds(const View& view, const GridMaker& grid_maker, const Method& method,
                            Channels channels, cpu::CpuEngine& engine) {
  constexpr auto patience = std::chrono::milliseconds(30);
  const double pixels = static_cast<double>(view.width) * view.height;
  // Enough to keep every thread's vectors full, and a small part of the real work.
  const Patch patch = sparse_patch(view, std::min(pixels / 16, 4096.0 * engine.pool().size()) + 1);

  Progress progress;
  auto trial = std::async(std::launch::async, [&] {
    const auto seconds = [&] {
      const Stopwatch clock;
      sample(grid_maker.grid(view), patch, method, channels, engine, progress);
      return clock.ms() / 1000;
    };
    // A short first trial mostly measures cold caches and sleeping threads.
    const double first = seconds();
    return first < 0.005 ? std::min(first, seconds()) : first;
  });
  const double scale = pixels / static_cast<double>(patch.size());
  if (trial.wait_for(patience) == std::future_status::ready) return trial.get() * scale;
  const double share_done = std::max(progress.fraction(), 1e-3);
  progress.cancel();
  trial.wait();
  return std::chrono::duration<double>(patience).count() * scale / share_done;
}

}  // namespace warpbrot
