// Launchers for the even/odd experiment. They neither allocate nor wait.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/common/step_tally.h"
#include "workloads/sides.h"

namespace warpbrot::kernels {

// All pointers are to device memory.
struct BranchJob {
  Branching branching;
  const float* in;
  float* out;
  unsigned count;
  StepTally* tally;  // if set, the instrumented build runs
};

enum class Tweak { none, syncthreads, unsigned_counter };

// All up to launch_many_paths() are for two paths.
cudaError_t launch_branch_divergent(const BranchJob& job, Tweak tweak, cudaStream_t stream);
cudaError_t launch_branch_select(const BranchJob& job, cudaStream_t stream);
// For Condition::lane.
cudaError_t launch_branch_regrouped(const BranchJob& job, cudaStream_t stream);

// `order` has room for count + 1 numbers. With a null `scratch`, only sets `scratch_bytes`.
cudaError_t launch_partition(const BranchJob& job, unsigned* order, void* scratch, std::size_t& scratch_bytes,
                             cudaStream_t stream);
cudaError_t launch_branch_in_order(const BranchJob& job, const unsigned* order, cudaStream_t stream);

enum class ManyPaths { divergent, select, regrouped };

cudaError_t launch_many_paths(const BranchJob& job, ManyPaths form, cudaStream_t stream);

// The classic `sum++` or `sum += 2`, as written or as arithmetic.
cudaError_t launch_classic_parity(bool with_if, const float* in, float* out, unsigned count,
                                  cudaStream_t stream);

}  // namespace warpbrot::kernels
