#include "simt/warp_model.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

#include "base/tiling.h"

namespace warpbrot::simt {
namespace {

Warp warp_of_block(int width, const Tile& tile, BlockShape block, int first_thread) {
  Warp warp;
  warp.starts_block = first_thread == 0;
  int x = first_thread % block.width;
  int y = first_thread / block.width;
  for (int lane = 0; lane < warp_size && y < tile.height; ++lane) {
    if (x < tile.width)
      warp.pixels[warp.lanes++] = static_cast<std::size_t>(tile.row + y) * width + tile.column + x;
    if (++x == block.width) {
      x = 0;
      ++y;
    }
  }
  return warp;
}

}  // namespace

WarpSlots WarpSlots::of_loop(std::span<const std::uint64_t> trips) {
  std::uint64_t longest = 0;
  double sum = 0;
  for (const std::uint64_t lane : trips) {
    longest = std::max(longest, lane);
    sum += static_cast<double>(lane);
  }
  const auto issued = static_cast<double>(longest);
  return {issued * warp_size, sum, sum, issued * static_cast<double>(warp_size - trips.size())};
}

WarpSlots& WarpSlots::operator+=(const WarpSlots& other) {
  all += other.all;
  active += other.active;
  useful += other.useful;
  padding += other.padding;
  return *this;
}

WarpSlots predict_loop(std::span<const std::uint64_t> work) {
  WarpSlots slots;
  for (std::size_t first = 0; first < work.size(); first += warp_size) {
    slots += WarpSlots::of_loop(work.subspan(first, std::min<std::size_t>(warp_size, work.size() - first)));
  }
  return slots;
}

WarpSlots predict_branch(std::span<const std::int8_t> paths) {
  WarpSlots slots;
  for (std::size_t first = 0; first < paths.size(); first += warp_size) {
    unsigned taken = 0;
    double lanes = 0;
    for (const std::int8_t path :
         paths.subspan(first, std::min<std::size_t>(warp_size, paths.size() - first))) {
      if (path < 0) continue;
      taken |= 1U << path;
      ++lanes;
    }
    const double sides = std::popcount(taken);
    slots += {sides * warp_size, lanes, lanes, sides * (warp_size - lanes)};
  }
  return slots;
}

double refilled_warp_rounds(std::size_t elements, int warps,
                            const std::function<std::uint64_t(std::size_t)>& rounds) {
  using FreeLane = std::pair<std::uint64_t, int>;  // when, and in which warp
  std::priority_queue<FreeLane, std::vector<FreeLane>, std::greater<>> free_lanes;
  for (int lane = 0; lane < warps * warp_size; ++lane) free_lanes.emplace(0, lane / warp_size);

  std::vector<std::uint64_t> ends(warps);
  for (std::size_t element = 0; element < elements; ++element) {
    const auto [start, warp] = free_lanes.top();
    free_lanes.pop();
    const std::uint64_t end = start + rounds(element);
    free_lanes.emplace(end, warp);
    ends[warp] = std::max(ends[warp], end);
  }
  double total = 0;
  for (const std::uint64_t end : ends) total += static_cast<double>(end);
  return total;
}

void for_each_warp(int width, int height, BlockShape block, const std::function<void(const Warp&)>& visit) {
  const Tiling blocks(width, height, block.width, block.height);
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Tile tile = blocks[index];
    for (int first = 0; first < block.threads(); first += warp_size) {
      if (const Warp warp = warp_of_block(width, tile, block, first); warp.lanes > 0) visit(warp);
    }
  }
}

Warp warp_at(int width, int height, BlockShape block, int x, int y) {
  const Tiling blocks(width, height, block.width, block.height);
  const Tile tile =
      blocks[static_cast<std::size_t>(y / block.height) * divide_up(width, block.width) + x / block.width];
  const int thread = y % block.height * block.width + x % block.width;
  return warp_of_block(width, tile, block, thread / warp_size * warp_size);
}

WarpSlots slots_of(const Warp& warp, std::span<const std::uint64_t> counts) {
  std::array<std::uint64_t, warp_size> trips{};
  for (int lane = 0; lane < warp.lanes; ++lane) trips[lane] = counts[warp.pixels[lane]];
  return WarpSlots::of_loop(std::span(trips).first(warp.lanes));
}

double block_imbalance_pct(const Field& field, BlockShape block) {
  double running = 0;
  double held = 0;
  double slowest = 0;
  for_each_warp(field.width, field.height, block, [&](const Warp& warp) {
    if (warp.starts_block) held += std::exchange(slowest, 0);
    const double own = slots_of(warp, field.count).all;
    running += own;
    slowest = std::max(slowest, own);
  });
  return 100 * (1 - running / ((held + slowest) * divide_up(block.threads(), warp_size)));
}

}  // namespace warpbrot::simt
