// The same branch, with the elements dealt so that all lanes of a warp take the same side: warp 0 has
// elements 0, 2, ... 62 and warp 1 has 1, 3, ... 63.
//
// Wins: whenever the side follows from the index. It costs a few integer operations.
// Loses: a warp's loads are now strided, which matters when the sides are so short that memory is the limit.
#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

template <typename Probe>
__global__ void even_odd_regrouped(const BranchJob job) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned warp = thread / warp_size;
  const unsigned lane = thread % warp_size;
  const unsigned i = warp / 2 * (2 * warp_size) + 2 * lane + warp % 2;  // two warps, 64 elements
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;

  float x = job.in[i];
  const int length = job.branching.length;
  if (probe.splits(i % 2 == 0, length)) {
#pragma unroll 16
    for (int k = 0; k < length; ++k) x = fmaf(x, x, -even_constant);
  } else {
#pragma unroll 16
    for (int k = 0; k < length; ++k) x = fmaf(-x, x, odd_constant);
  }
  job.out[i] = x;
}

cudaError_t launch_branch_regrouped(const BranchJob& job, cudaStream_t stream) {
  static_assert(block_threads % (2 * warp_size) == 0, "a block must hold whole pairs of warps");
  const auto kernel = job.tally != nullptr ? even_odd_regrouped<BallotProbe> : even_odd_regrouped<NoProbe>;
  kernel<<<blocks_for(job.count), block_threads, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
