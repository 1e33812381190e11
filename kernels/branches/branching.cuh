// The branch that the even/odd kernels share. They differ only in which thread takes which element.
#pragma once

#include "kernels/branches/branches.h"
#include "kernels/common/launch.cuh"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

// if (path == 0) side 0; else if (path == 1) side 1; ... Each side is code of its own, so a warp runs
// every side that any of its lanes takes, one after the other.
template <int Paths, typename Counter = int, typename Probe>
__device__ float take_branch(const BranchJob& job, unsigned index, Probe& probe) {
  const float value = job.in[index];
  const int path = path_of(job.branching, index, value);
  float result = 0;
#pragma unroll
  for (int each = 0; each < Paths; ++each) {
    if (probe.stays(path == each, job.branching.length)) {
      result = side(each, value, static_cast<Counter>(job.branching.length));
    }
    probe.rejoin();
  }
  return result;
}

template <int PathCount, typename ProbeType>
struct BranchBuild {
  static constexpr int paths = PathCount;
  using Probe = ProbeType;
};

// Calls `start` with the BranchBuild that suits the job.
template <typename Start>
cudaError_t with_build(const BranchJob& job, Start start) {
  if (job.branching.paths == 2) {
    return job.tally != nullptr ? start(BranchBuild<2, BallotProbe>()) : start(BranchBuild<2, NoProbe>());
  }
  return job.tally != nullptr ? start(BranchBuild<warp_size, BallotProbe>())
                              : start(BranchBuild<warp_size, NoProbe>());
}

}  // namespace warpbrot::kernels
