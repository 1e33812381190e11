// How long each pass may be. Plain arithmetic, so that it is tested without a GPU.
#pragma once

#include <cstdint>

#include "gpu/device.h"

namespace warpbrot::gpu {

// A GPU that drives a display kills launches that run for long. Nothing is known about a pixel before
// it is iterated, so each launch is sized for the worst case: every pixel takes every step.
class LaunchBudget {
 public:
  static constexpr double default_seconds = 0.03;

  LaunchBudget(const Device& device, Formula formula, Precision precision, Channels channels,
               double seconds = default_seconds);

  // The share of one launch's time that these pixels may need for these steps.
  [[nodiscard]] double share(std::uint64_t pixels, std::uint64_t steps) const;
  // The most steps that these pixels may take in one launch.
  [[nodiscard]] int steps_for(std::uint64_t pixels) const;
  // The most pixels that may take these steps in one launch, but never too few to fill the GPU.
  [[nodiscard]] std::uint64_t pixels_for(std::uint64_t steps) const;

 private:
  double pixel_steps_;
  // With fewer pixels than this, latency sets the time, and it stops falling.
  std::uint64_t filling_pixels_;
};

// The length of `fast`'s next pass. Passes grow, so that repacking costs little beside the steps between.
std::uint64_t fast_pass_steps(const Grid& grid, std::uint64_t steps_done);

}  // namespace warpbrot::gpu
