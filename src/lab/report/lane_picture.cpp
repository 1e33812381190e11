#include <fmt/format.h>

#include <algorithm>

#include "base/tiling.h"
#include "lab/report/heatmap.h"
#include "lab/report/svg.h"

namespace warpbrot::lab {
namespace {

constexpr double panel_width = 300;
constexpr double panel_top = 66;
constexpr double lane_pitch = 8;
constexpr std::string_view useful_colour = "#0072b2";
constexpr std::string_view next_pixel_colour = "#56b4e9";
constexpr std::string_view wasted_colour = "#e69f00";
constexpr std::string_view idle_colour = "#e2e4e8";

// A warp with much work and much idling, in which the lanes' counts are well spread.
simt::Warp telling_warp(const Field& field) {
  simt::Warp best;
  double best_score = -1;
  simt::for_each_warp(field.width, field.height, {warp_size, 1}, [&](const simt::Warp& warp) {
    const simt::WarpSlots slots = simt::slots_of(warp, field.count);
    const double mean = slots.useful / warp.lanes;
    const auto middling =
        std::count_if(warp.pixels.begin(), warp.pixels.begin() + warp.lanes, [&](std::size_t pixel) {
          const auto count = static_cast<double>(field.count[pixel]);
          return count > mean / 3 && count < slots.all / warp_size;
        });
    const double score =
        std::min(slots.useful, slots.all - slots.padding - slots.useful) * static_cast<double>(middling + 1);
    if (score <= best_score) return;
    best = warp;
    best_score = score;
  });
  return best;
}

struct Panel {
  double left;
  double steps;  // across its width

  [[nodiscard]] std::string bar(int lane, double from, double to, std::string_view colour) const {
    const double scale = panel_width / steps;
    to = std::min(to, steps);
    return to > from ? svg_box(left + from * scale, panel_top + lane * lane_pitch, (to - from) * scale,
                               lane_pitch - 1, colour)
                     : "";
  }

  [[nodiscard]] std::string frame(std::string_view title) const {
    const double bottom = panel_top + warp_size * lane_pitch + 14;
    return svg_text(left, panel_top - 8, title) + svg_text(left, bottom, "0") +
           svg_text(left + panel_width, bottom, fmt::format("{:.0f} steps", steps), "end");
  }
};

// Each lane's own pixel, then the pixels that follow in the image, in the order that lanes come free.
std::string refill_bars(const Panel& panel, const Field& field, const simt::Warp& warp) {
  constexpr int most_bars = 1500;
  std::array<double, warp_size> free_at{};
  std::string svg;
  for (std::size_t taken = 0; taken < most_bars && warp.pixels[0] + taken < field.count.size(); ++taken) {
    const auto lane = static_cast<int>(std::min_element(free_at.begin(), free_at.end()) - free_at.begin());
    const double start = free_at[lane];
    if (start >= panel.steps) break;
    const std::uint64_t count = field.count[warp.pixels[0] + taken];
    free_at[lane] += static_cast<double>(divide_up<std::uint64_t>(count, deferred_steps) * deferred_steps);
    svg += panel.bar(lane, start, start + static_cast<double>(count),
                     start == 0 ? useful_colour : next_pixel_colour);
    svg += panel.bar(lane, start + static_cast<double>(count), free_at[lane], wasted_colour);
  }
  return svg;
}

}  // namespace

std::string lane_picture(const Field& field, std::uint64_t limit) {
  const simt::Warp warp = telling_warp(field);
  const double longest = simt::slots_of(warp, field.count).all / warp_size;
  const Panel divergent{40, longest};
  const Panel branchless{370, static_cast<double>(limit)};
  const Panel refill{700, longest};

  std::string svg = svg_open(1010, 345, "The lanes of one warp against time");
  svg += svg_text(
      40, 14,
      fmt::format("The warp that starts at pixel ({}, {}), drawn from its real counts. Each row is a lane.",
                  warp.pixels[0] % field.width, warp.pixels[0] / field.width));
  double x = 40;
  for (const auto& [colour, meaning] : {std::pair{useful_colour, "useful"},
                                        {next_pixel_colour, "useful, on a later pixel"},
                                        {wasted_colour, "active, but wasted"},
                                        {idle_colour, "idle"}}) {
    svg += svg_box(x, 24, 11, 11, colour) + svg_text(x + 16, 34, meaning);
    x += 180;
  }
  svg += divergent.frame("divergent") + branchless.frame("branchless") + refill.frame("refill");
  svg +=
      svg_text(34, panel_top + 7, "0", "end") + svg_text(34, panel_top + warp_size * lane_pitch, "31", "end");
  for (int lane = 0; lane < warp_size; ++lane) {
    for (const Panel& panel : {divergent, branchless, refill})
      svg += panel.bar(lane, 0, panel.steps, idle_colour);
    if (lane >= warp.lanes) continue;
    const auto count = static_cast<double>(field.count[warp.pixels[lane]]);
    svg += divergent.bar(lane, 0, count, useful_colour);
    svg += branchless.bar(lane, 0, count, useful_colour) +
           branchless.bar(lane, count, branchless.steps, wasted_colour);
  }
  return svg + refill_bars(refill, field, warp) + "</svg>";
}

}  // namespace warpbrot::lab
