// The branch as anyone would write it: thread i takes element i.
//
// Wins: when the sides are short, or neighbours mostly agree.
// Loses: a warp that holds both kinds of element pays for both sides. Neither tweak changes that: a
// barrier only makes warps wait for each other, and the counter's type has no part in the branch.
#include <type_traits>

#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

template <typename Probe, Tweak Change>
__global__ void even_odd(const BranchJob job) {
  using Counter = std::conditional_t<Change == Tweak::unsigned_counter, unsigned, int>;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  Probe probe(job.tally, i < job.count);  // only counts lanes, and only in the lab's instrumented build

  float x = 0;
  if (i < job.count) {
    x = job.in[i];
    const Counter length = job.branching.length;
    // Either the index chooses the side, or some bits of the data do.
    const unsigned key = job.branching.condition == Condition::lane ? i : __float_as_uint(x) >> 8;
    if (probe.splits(key % 2 == 0, length)) {
#pragma unroll 16
      for (Counter k = 0; k < length; ++k) x = fmaf(x, x, -even_constant);
    } else {
#pragma unroll 16
      for (Counter k = 0; k < length; ++k) x = fmaf(-x, x, odd_constant);
    }
  }
  if constexpr (Change == Tweak::syncthreads) __syncthreads();
  if (i < job.count) job.out[i] = x;
}

template <typename Probe>
auto even_odd_with(Tweak tweak) {
  if (tweak == Tweak::syncthreads) return even_odd<Probe, Tweak::syncthreads>;
  return tweak == Tweak::none ? even_odd<Probe, Tweak::none> : even_odd<Probe, Tweak::unsigned_counter>;
}

cudaError_t launch_branch_divergent(const BranchJob& job, Tweak tweak, cudaStream_t stream) {
  const auto kernel =
      job.tally != nullptr ? even_odd_with<BallotProbe>(tweak) : even_odd_with<NoProbe>(tweak);
  kernel<<<blocks_for(job.count), block_threads, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
