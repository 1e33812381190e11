#include "simt/kernel_model.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>

#include "fractal/orbit.h"
#include "gpu/schedule.h"

namespace warpbrot::simt {
namespace {

// The steps that a pixel takes in a pass of untested stretches, and in the textbook loop that follows.
struct Deferred {
  std::uint64_t untested;
  std::uint64_t tested;
};

// The pixel escapes after `needed` steps, if that is fewer than the pass's `steps`.
Deferred deferred(std::uint64_t needed, std::uint64_t steps, std::uint64_t stretch = deferred_steps) {
  if (needed == 0) return {0, 0};
  const std::uint64_t fitting = steps / stretch;
  const std::uint64_t kept = needed >= steps ? fitting : std::min((needed - 1) / stretch, fitting);
  return {std::min(kept + 1, fitting) * stretch, std::min(needed, steps) - kept * stretch};
}

// One warp's lanes through consecutive loops.
template <std::size_t Loops>
class WarpLoops {
 public:
  void add_lane(const std::array<std::uint64_t, Loops>& trips) {
    for (std::size_t loop = 0; loop < Loops; ++loop) trips_[loop][lanes_] = trips[loop];
    ++lanes_;
  }

  [[nodiscard]] WarpSlots slots() const {
    WarpSlots total;
    for (const auto& loop : trips_) total += WarpSlots::of_loop(std::span(loop).first(lanes_));
    return total;
  }

 private:
  std::array<std::array<std::uint64_t, warp_size>, Loops> trips_{};
  std::size_t lanes_ = 0;
};

WarpSlots one_thread_a_pixel(Kernel kernel, BlockShape block, const Field& field, std::uint64_t limit) {
  WarpSlots slots;
  for_each_warp(field.width, field.height, block, [&](const Warp& warp) {
    WarpLoops<2> loops;
    for (int lane = 0; lane < warp.lanes; ++lane) {
      const std::uint64_t count = field.count[warp.pixels[lane]];
      const Deferred steps = kernel == Kernel::unrolled
                                 ? deferred(count, limit)
                                 : Deferred{0, kernel == Kernel::branchless ? limit : count};
      loops.add_lane({steps.untested, steps.tested});
    }
    slots += loops.slots();
  });
  return slots;
}

WarpSlots refill(const Field& field, std::uint64_t limit, int multiprocessors) {
  std::vector<std::uint64_t> replayed(field.count.size());
  WarpSlots slots;
  const double rounds = refilled_warp_rounds(
      field.count.size(), multiprocessors * refill_warps_per_multiprocessor, [&](std::size_t pixel) {
        const Deferred steps = deferred(field.count[pixel], limit);
        slots.active += static_cast<double>(steps.untested);
        replayed[pixel] = steps.tested;
        // A lane that runs out of steps sits out one round before it takes a new pixel.
        const bool sits_out = steps.untested + steps.tested == field.count[pixel] && limit >= deferred_steps;
        return steps.untested / deferred_steps + (sits_out ? 1 : 0);
      });
  slots.all = rounds * deferred_steps * warp_size;
  return slots += predict_loop(replayed);
}

struct Queued {
  std::uint64_t count;
  std::uint64_t reached;
};

WarpSlots fast_first_warp(std::span<const std::uint64_t> needed, std::uint64_t steps, bool only_pass,
                          std::vector<Queued>& queue) {
  const std::uint64_t opening = steps % deferred_steps;
  // The warp leaves after the first stretch that starts with too few lanes.
  std::uint64_t leaves_at = steps;
  if (!only_pass && opening == 0) {
    std::array<std::uint64_t, warp_size> sorted{};
    std::copy(needed.begin(), needed.end(), sorted.begin());
    std::sort(sorted.begin(), sorted.end(), std::greater<>());
    leaves_at = std::min(steps, deferred(sorted[fast_fewest_lanes - 1], steps).untested + deferred_steps);
  }
  WarpLoops<3> loops;
  for (const std::uint64_t count : needed) {
    const Deferred rest = deferred(count - std::min(count, opening), leaves_at - opening);
    loops.add_lane({std::min(count, opening), rest.untested, rest.tested});
    if (count > leaves_at) queue.push_back({count, leaves_at});
  }
  return loops.slots();
}

WarpSlots fast(bool shortcuts, BlockShape block, const Grid& grid, const Field& field,
               std::span<const std::uint64_t> needed) {
  WarpSlots slots;
  std::vector<Queued> queue;
  std::uint64_t done = gpu::fast_pass_steps(grid, 0);
  for_each_warp(field.width, field.height, block, [&](const Warp& warp) {
    std::array<std::uint64_t, warp_size> counts{};
    for (int lane = 0; lane < warp.lanes; ++lane) counts[lane] = needed[warp.pixels[lane]];
    slots += fast_first_warp(std::span(counts).first(warp.lanes), done, done == grid.limit, queue);
  });
  while (!queue.empty()) {
    done += gpu::fast_pass_steps(grid, done);
    for (std::size_t first = 0; first < queue.size(); first += warp_size) {
      WarpLoops<2> loops;
      for (std::size_t at = first; at < std::min(first + warp_size, queue.size()); ++at) {
        const auto [count, reached] = queue[at];
        const Deferred steps = deferred(count - reached, done - reached, fast_later_steps(shortcuts));
        loops.add_lane({steps.untested, steps.tested});
        queue[at].reached = done;
      }
      slots += loops.slots();
    }
    std::erase_if(queue, [done](const Queued& pixel) { return pixel.count <= done; });
  }
  return slots;
}

std::vector<std::uint64_t> without_main_bulbs(const Grid& grid, const Field& field) {
  std::vector<std::uint64_t> counts = field.count;
  const PatchGrid<double> points(grid, {0, 0, field.width, field.height});
  for (std::size_t at = 0; at < counts.size(); ++at) {
    if (counts[at] != grid.limit) continue;
    if (Mandelbrot::is_plainly_interior(
            points.point(static_cast<int>(at % field.width), static_cast<int>(at / field.width))))
      counts[at] = 0;
  }
  return counts;
}

}  // namespace

Field moves_of(const View& view, const Grid& grid, Precision precision, Engine& engine, Progress& progress,
               bool shortcuts) {
  Field moves(view.width, view.height);
  const Method method{precision, default_kernel(engine.backend()), shortcuts, std::nullopt, true};
  engine.run({method, {0, 0, view.width, view.height}, {{grid, moves.span()}}, std::nullopt}, progress);
  return moves;
}

WarpSlots predict_branch_on_signs(const Grid& grid, int width, int height) {
  const PatchGrid<double> points(grid, {0, 0, width, height});
  WarpSlots slots;
  std::vector<std::array<int, 2>> lanes_by_side;  // in each step
  for_each_warp(width, height, info(Kernel::divergent).block, [&](const Warp& warp) {
    lanes_by_side.clear();
    for (int lane = 0; lane < warp.lanes; ++lane) {
      const Complex<double> c = points.point(static_cast<int>(warp.pixels[lane] % width),
                                             static_cast<int>(warp.pixels[lane] / width));
      Complex<double> z{};
      for (std::size_t n = 0; n < grid.limit && within(z, points.squared_radius); ++n) {
        if (n == lanes_by_side.size()) lanes_by_side.emplace_back();
        ++lanes_by_side[n][(z.re < 0) == (z.im < 0) ? 0 : 1];
        z = Quadratic<Family::burning_ship>::step(z, c);
      }
    }
    for (const auto& sides : lanes_by_side) {
      for (const int lanes : sides) slots += {lanes > 0 ? 1.0 * warp_size : 0, 1.0 * lanes, 1.0 * lanes};
    }
  });
  return slots;
}

WarpSlots predict_kernel(const Method& method, BlockShape block, const Grid& grid, const Field& field,
                         int multiprocessors) {
  if (is_perturbed(method.precision)) {
    WarpSlots slots;
    for_each_warp(field.width, field.height, block,
                  [&](const Warp& warp) { slots += slots_of(warp, field.count); });
    return slots;
  }
  const bool shortcuts = method.shortcuts && info(method.kernel).has_shortcuts;
  const bool has_bulbs = shortcuts && grid.formula.is_classic();
  const std::vector<std::uint64_t> reduced =
      has_bulbs ? without_main_bulbs(grid, field) : std::vector<std::uint64_t>();
  const std::vector<std::uint64_t>& needed = has_bulbs ? reduced : field.count;
  WarpSlots slots = method.kernel == Kernel::fast ? fast(shortcuts, block, grid, field, needed)
                    : method.kernel == Kernel::refill
                        ? refill(field, grid.limit, multiprocessors)
                        : one_thread_a_pixel(method.kernel, block, field, grid.limit);
  slots.useful = std::accumulate(needed.begin(), needed.end(), 0.0, [](double sum, std::uint64_t count) {
    return sum + static_cast<double>(count);
  });
  return slots;
}

}  // namespace warpbrot::simt
