// Branchless: every lane computes every side, then keeps one.
//
// Wins: when the sides are a few instructions, where the compiler does this by itself.
// Loses: it always pays for all sides, which is the worst that the branch could do. Warp efficiency
// reads 100% while nothing has been gained.
#include "kernels/branches/branching.cuh"

namespace warpbrot::kernels {

template <typename Build>
__global__ void branch_select(const BranchJob job) {
  const auto index = static_cast<unsigned>(global_thread());
  typename Build::Probe probe(job.tally, index < job.count);
  if (index >= job.count) return;

  const float value = job.in[index];
  const int path = path_of(job.branching, index, value);
  // A mask, since the compiler would turn a select back into a branch around so long a side.
  unsigned result = 0;
#pragma unroll
  for (int each = 0; each < Build::paths; ++each) {
    if (probe.stays(each < job.branching.paths, job.branching.length)) {
      float computed = side(each, value, job.branching.length);
      asm volatile("" : "+f"(computed));
      result |= __float_as_uint(computed) & (0U - static_cast<unsigned>(path == each));
    }
  }
  job.out[index] = __uint_as_float(result);
}

cudaError_t launch_branch_select(const BranchJob& job, cudaStream_t stream) {
  return with_build(job, [&]<typename Build>(Build /*build*/) {
    return launch(branch_select<Build>, thread_each(job.count), stream, job);
  });
}

}  // namespace warpbrot::kernels
