#include "gpu/schedule.h"

#include <algorithm>
#include <cmath>

#include "base/tiling.h"
#include "fractal/trackers.h"

namespace warpbrot::gpu {

LaunchBudget::LaunchBudget(const Device& device, Formula formula, Precision precision, Channels channels,
                           double seconds)
    : filling_pixels_(1024ULL * device.multiprocessors) {
  // The dearest kernel's step, with its test and its selects, in units of one FMA.
  double step_cost = needs_tracking(channels) ? 20 : 12;
  if (precision == Precision::f32x2) step_cost += 60;
  // A move may search for a skip and miss the cache.
  if (is_perturbed(precision))
    step_cost = precision == Precision::perturbed ? 100 : runs_on_floats(precision) ? 600 : 200;
  // A perturbed step has two products for each power, and a direct one up to two for each of its bits.
  if (!formula.is_classic())
    step_cost *= 1 + (is_perturbed(precision) ? formula.power / 4.0 : std::log2(formula.power));
  pixel_steps_ = seconds * device.nominal_fma_rate(precision) / step_cost;
}

double LaunchBudget::share(std::uint64_t pixels, std::uint64_t steps) const {
  return static_cast<double>(std::max(pixels, filling_pixels_)) * static_cast<double>(steps) / pixel_steps_;
}

int LaunchBudget::steps_for(std::uint64_t pixels) const {
  constexpr double stretch = 2 * deferred_steps;
  return static_cast<int>(std::clamp(std::floor(1 / share(pixels, 1) / stretch) * stretch, stretch, 0x1p30));
}

std::uint64_t LaunchBudget::pixels_for(std::uint64_t steps) const {
  return std::max(filling_pixels_, static_cast<std::uint64_t>(pixel_steps_ / static_cast<double>(steps)));
}

std::uint64_t fast_pass_steps(const Grid& grid, std::uint64_t steps_done) {
  constexpr std::uint64_t stretch = std::uint64_t{2} * deferred_steps;
  // A large picture fills the GPU for longer, so it gains from being repacked more often.
  const bool large = std::int64_t{grid.origin_x} * grid.origin_y >= 1'000'000;
  std::uint64_t steps = divide_up(steps_done * (large ? 3 : 5) / 2, stretch) * stretch;
  if (steps_done == 0) {
    // Repacking is wasted before the first pixels escape, which happens later the deeper the view.
    const double depth = -std::log2(std::hypot(grid.pixel.right.re, grid.pixel.right.im)) - 16;
    constexpr std::uint64_t wide_view_steps = 256 + deferred_steps / 2;
    steps = depth < 4 ? wide_view_steps : static_cast<std::uint64_t>(std::min(1.5 * depth, 32.0)) * stretch;
  }
  // A short last pass would cost more than it saves.
  return steps_done + steps + steps / 4 >= grid.limit ? grid.limit - steps_done : steps;
}

}  // namespace warpbrot::gpu
