// The even/odd experiment's function on a CPU.
#pragma once

#include "workloads/sides.h"

namespace warpbrot::cpu {

enum class BranchForm {
  scalar,         // one element at a time, with a real branch
  scalar_select,  // one at a time: both sides, then select
  simd            // vectors: every side that occurs, then select, as a divergent warp does
};

// Elements `first` to `first + count`.
void run_branches(BranchForm form, const Branching& branching, const float* in, float* out, unsigned first,
                  unsigned count);

// The classic `sum++` or `sum += 2`, vectorised by the compiler unless `form` is scalar.
void run_classic_parity(BranchForm form, const float* in, float* out, unsigned first, unsigned count);

}  // namespace warpbrot::cpu
