// The branch as anyone would write it: thread i takes element i.
//
// Wins: when the sides are short, or neighbours mostly agree.
// Loses: a warp that holds both kinds of element pays for both sides. Neither tweak changes that: a
// barrier only makes warps wait for each other, and the counter's type has no part in the branch.
#include "kernels/branches/branching.cuh"

namespace warpbrot::kernels {

template <typename Build, Tweak Change>
__global__ void branch_divergent(const BranchJob job) {
  using Counter = std::conditional_t<Change == Tweak::unsigned_counter, unsigned, int>;
  const auto index = static_cast<unsigned>(global_thread());
  typename Build::Probe probe(job.tally, index < job.count);
  const float result = index < job.count ? take_branch<Build::paths, Counter>(job, index, probe) : 0;
  if constexpr (Change == Tweak::syncthreads) __syncthreads();
  if (index < job.count) job.out[index] = result;
}

cudaError_t launch_branch_divergent(const BranchJob& job, Tweak tweak, cudaStream_t stream) {
  return with_build(job, [&]<typename Build>(Build /*build*/) {
    auto* kernel = branch_divergent<Build, Tweak::none>;
    if constexpr (Build::paths == 2) {
      if (tweak == Tweak::syncthreads) kernel = branch_divergent<Build, Tweak::syncthreads>;
      if (tweak == Tweak::unsigned_counter) kernel = branch_divergent<Build, Tweak::unsigned_counter>;
    }
    return launch(kernel, thread_each(job.count), stream, job);
  });
}

}  // namespace warpbrot::kernels
