// Measures warp efficiency from inside a kernel, without the privileges that hardware counters need.
// A kernel passes each loop condition through `probe.stays()`, or an if's through `probe.splits()`. With
// NoProbe that compiles to nothing.
#pragma once

#include "kernels/common/step_tally.h"
#include "kernels/common/threads.cuh"

namespace warpbrot::kernels {

struct NoProbe {
  __device__ NoProbe(StepTally* /*tally*/, bool /*has_work*/) {}
  __device__ static bool stays(bool condition, int /*steps*/ = 1) { return condition; }
  __device__ static bool splits(bool condition, int /*steps*/) { return condition; }
  __device__ static void rejoin() {}
};

// __activemask() would only tell which lanes happen to be together. Ballots over an explicit mask
// give the same answer on every run.
class BallotProbe {
 public:
  // Every thread of the warp constructs one; those without work must then leave.
  __device__ BallotProbe(StepTally* tally, bool has_work)
      : tally_(tally), working_(__ballot_sync(existing_lanes(), has_work)), together_(working_) {}
  BallotProbe(const BallotProbe&) = delete;
  BallotProbe& operator=(const BallotProbe&) = delete;

  __device__ ~BallotProbe() {
    if (lane_steps_ != 0) atomicAdd(&tally_->lane_steps, lane_steps_);
    if (warp_steps_ != 0) atomicAdd(&tally_->warp_steps, warp_steps_);
  }

  // The lanes for which `condition` holds are about to take `steps` steps; the others leave the loop.
  __device__ bool stays(bool condition, int steps = 1) {
    together_ = __ballot_sync(together_, condition);
    if (condition) {
      const bool first_lane = rank_among(together_) == 0;
      lane_steps_ += steps;
      warp_steps_ += first_lane ? steps : 0;
    }
    return condition;
  }

  // For an if with an else: the lanes take `steps` steps on either side.
  __device__ bool splits(bool condition, int steps) {
    stays(condition, steps);
    rejoin();
    stays(!condition, steps);
    rejoin();
    return condition;
  }

  // After a loop or a branch, where the warp comes together again.
  __device__ void rejoin() { together_ = working_; }

 private:
  // The last warp of a block is partly empty unless the block's size is a multiple of 32.
  __device__ static unsigned existing_lanes() {
    const unsigned lanes = blockDim.x * blockDim.y - thread_in_block() / warp_size * warp_size;
    return lanes >= warp_size ? whole_warp : (1U << lanes) - 1;
  }

  StepTally* tally_;
  unsigned working_;
  unsigned together_;
  unsigned long long lane_steps_ = 0;
  unsigned long long warp_steps_ = 0;
};

}  // namespace warpbrot::kernels
