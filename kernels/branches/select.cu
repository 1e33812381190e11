// Branchless: every lane computes both sides, then keeps one.
//
// Wins: when the sides are a few instructions, where the compiler does this by itself.
// Loses: it always pays for both sides, which is the worst that the branch could do. Warp efficiency
// reads 100% while nothing has been gained.
#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

template <typename Probe>
__global__ void even_odd_select(const BranchJob job) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;

  const float x = job.in[i];
  const int length = job.branching.length;
  probe.stays(true, 2 * length);
  float even = x;
#pragma unroll 16
  for (int k = 0; k < length; ++k) even = fmaf(even, even, -even_constant);
  asm volatile("" : "+f"(even));  // or the compiler would move so long a side back behind a branch
  float odd = x;
#pragma unroll 16
  for (int k = 0; k < length; ++k) odd = fmaf(-odd, odd, odd_constant);
  asm volatile("" : "+f"(odd));

  const unsigned key = job.branching.condition == Condition::lane ? i : __float_as_uint(x) >> 8;
  // All ones or all zeros. A ?: would tempt the assembler to bring the branch back.
  const unsigned is_odd = 0U - key % 2;
  job.out[i] = __uint_as_float((__float_as_uint(even) & ~is_odd) | (__float_as_uint(odd) & is_odd));
}

cudaError_t launch_branch_select(const BranchJob& job, cudaStream_t stream) {
  const auto kernel = job.tally != nullptr ? even_odd_select<BallotProbe> : even_odd_select<NoProbe>;
  kernel<<<blocks_for(job.count), block_threads, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
