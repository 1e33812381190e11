#pragma once

namespace warpbrot::kernels {

// Steps that lanes took, and steps that warps issued, as the instrumented kernels count them.
struct StepTally {
  unsigned long long lane_steps;
  unsigned long long warp_steps;
};

}  // namespace warpbrot::kernels
