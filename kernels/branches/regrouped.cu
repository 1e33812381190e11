// The same branch, with the elements dealt so that all lanes of a warp take the same side: warp 0 has
// elements 0, 2, ... 62 and warp 1 has 1, 3, ... 63.
//
// Wins: whenever the side follows from the index. It costs a few integer operations.
// Loses: a warp's loads are now strided, which matters when the sides are so short that memory is the limit.
#include "kernels/branches/branching.cuh"

namespace warpbrot::kernels {

template <typename Build>
__global__ void branch_regrouped(const BranchJob job) {
  const unsigned paths = Build::paths == 2 ? 2 : job.branching.paths;
  const unsigned index = regrouped_index(static_cast<unsigned>(global_thread()), paths);
  typename Build::Probe probe(job.tally, index < job.count);
  if (index < job.count) job.out[index] = take_branch<Build::paths>(job, index, probe);
}

cudaError_t launch_branch_regrouped(const BranchJob& job, cudaStream_t stream) {
  const unsigned group = warp_size * job.branching.paths;
  const unsigned threads = divide_up(job.count, group) * group;
  return with_build(job, [&]<typename Build>(Build /*build*/) {
    return launch(branch_regrouped<Build>, thread_each(threads), stream, job);
  });
}

}  // namespace warpbrot::kernels
