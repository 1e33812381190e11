// When the side depends on the data, a first pass sorts the indices by side, and the branch then runs
// over that list.
//
// Wins: when a side takes longer than the partition, which reads the data and writes the list once.
// Loses: on short sides, where the extra passes over memory are the whole cost.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_partition.cuh>

#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

struct TakesFirstSide {
  BranchJob job;

  __device__ bool operator()(unsigned index) const {
    return path_of(job.branching, index, job.in[index]) == 0;
  }
};

cudaError_t launch_partition(const BranchJob& job, unsigned* order, void* scratch, std::size_t& scratch_bytes,
                             cudaStream_t stream) {
  return cub::DevicePartition::If(  // the indices of the first side, then the others
      scratch, scratch_bytes, thrust::counting_iterator<unsigned>(0), order, order + job.count,
      static_cast<int>(job.count), TakesFirstSide{job}, stream);
}

template <typename Probe>
__global__ void even_odd_in_order(const BranchJob job, const unsigned* order) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  Probe probe(job.tally, thread < job.count);
  if (thread >= job.count) return;

  const unsigned i = order[thread];
  float x = job.in[i];
  const int length = job.branching.length;
  const unsigned key = job.branching.condition == Condition::lane ? i : __float_as_uint(x) >> 8;
  if (probe.splits(key % 2 == 0, length)) {
#pragma unroll 16
    for (int k = 0; k < length; ++k) x = fmaf(x, x, -even_constant);
  } else {
#pragma unroll 16
    for (int k = 0; k < length; ++k) x = fmaf(-x, x, odd_constant);
  }
  job.out[i] = x;
}

cudaError_t launch_branch_in_order(const BranchJob& job, const unsigned* order, cudaStream_t stream) {
  const auto kernel = job.tally != nullptr ? even_odd_in_order<BallotProbe> : even_odd_in_order<NoProbe>;
  kernel<<<blocks_for(job.count), block_threads, 0, stream>>>(job, order);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
