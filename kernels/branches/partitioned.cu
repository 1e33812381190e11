// When the side depends on the data, a first pass sorts the indices by side, and the branch then runs
// over that list.
//
// Wins: when a side takes longer than the partition, which reads the data and writes the list once.
// Loses: on short sides, where the extra passes over memory are the whole cost.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_partition.cuh>

#include "kernels/branches/branching.cuh"

namespace warpbrot::kernels {

struct TakesFirstSide {
  BranchJob job;

  __device__ bool operator()(unsigned index) const {
    return path_of(job.branching, index, job.in[index]) == 0;
  }
};

cudaError_t launch_partition(const BranchJob& job, unsigned* order, void* scratch, std::size_t& scratch_bytes,
                             cudaStream_t stream) {
  return cub::DevicePartition::If(scratch, scratch_bytes, thrust::counting_iterator<unsigned>(0), order,
                                  order + job.count, static_cast<int>(job.count), TakesFirstSide{job},
                                  stream);
}

template <typename Probe>
__global__ void branch_in_order(const BranchJob job, const unsigned* order) {
  const std::size_t thread = global_thread();
  Probe probe(job.tally, thread < job.count);
  if (thread < job.count) job.out[order[thread]] = take_branch<2>(job, order[thread], probe);
}

cudaError_t launch_branch_in_order(const BranchJob& job, const unsigned* order, cudaStream_t stream) {
  return launch(job.tally != nullptr ? branch_in_order<BallotProbe> : branch_in_order<NoProbe>,
                thread_each(job.count), stream, job, order);
}

}  // namespace warpbrot::kernels
