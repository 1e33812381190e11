// Predicts warp efficiency from the work of each thread, without a GPU. A warp issues a loop's body as
// often as its slowest lane needs it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "fractal/field.h"
#include "model/kernel.h"

namespace warpbrot::simt {

// One slot is one lane for one step.
struct WarpSlots {
  double all = 0;
  double active = 0;
  double useful = 0;   // the active slots that the result needs
  double padding = 0;  // the slots of lanes that never had an element

  // One loop of one warp, from the trips of each lane that has an element. They all count as useful.
  static WarpSlots of_loop(std::span<const std::uint64_t> trips);

  WarpSlots& operator+=(const WarpSlots& other);
  // A warp that runs nothing wastes nothing.
  [[nodiscard]] double efficiency_pct() const { return all > 0 ? 100 * active / all : 100; }
  [[nodiscard]] double useful_pct() const { return all > 0 ? 100 * useful / all : 100; }
  [[nodiscard]] double padding_pct() const { return all > 0 ? 100 * padding / all : 0; }
};

// Thread i takes work[i] steps.
WarpSlots predict_loop(std::span<const std::uint64_t> work);

// Thread i takes side paths[i], which is below 32, and all sides are equally long. Negative: no element.
WarpSlots predict_branch(std::span<const std::int8_t> paths);

// `warps` persistent warps take the elements in order, and element i keeps a lane for rounds(i) rounds.
// Returns the rounds that all the warps run, added up.
double refilled_warp_rounds(std::size_t elements, int warps,
                            const std::function<std::uint64_t(std::size_t)>& rounds);

// The pixels of one warp, as indices into an image; fewer than 32 at an edge.
struct Warp {
  std::array<std::size_t, warp_size> pixels;
  int lanes = 0;
  bool starts_block = false;
};

// Every warp that has a pixel, in launch order.
void for_each_warp(int width, int height, BlockShape block, const std::function<void(const Warp&)>& visit);

// The warp that holds the pixel at (x, y).
Warp warp_at(int width, int height, BlockShape block, int x, int y);

// The textbook loop for one warp of an image.
WarpSlots slots_of(const Warp& warp, std::span<const std::uint64_t> counts);

// The share of warps' places in a block that stand empty while its slowest warp finishes. This is load
// imbalance, not divergence: no instruction is wasted, and warp efficiency does not see it.
double block_imbalance_pct(const Field& field, BlockShape block);

}  // namespace warpbrot::simt
