// divergent.cu, select.cu and regrouped.cu with any number of sides up to 32, for the lab's sweep.
//
// A warp runs every side that any of its lanes takes, one after the other. So regrouping wins by up to the
// number of sides, and computing them all never wins.
#include "kernels/branches/branches.h"
#include "kernels/common/blocks.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

// if (path == 0) side 0; else if (path == 1) side 1; ... Unrolling gives each side code of its own.
template <typename Probe, ManyPaths Form>
__global__ void many_paths(const BranchJob job) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned i = Form == ManyPaths::regrouped ? regrouped_index(thread, job.branching.paths) : thread;
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;

  const float x = job.in[i];
  const int path = path_of(job.branching, i, x);
  unsigned result = 0;
#pragma unroll
  for (int each = 0; each < warp_size; ++each) {
    const bool runs = Form == ManyPaths::select ? each < job.branching.paths : each == path;
    if (probe.stays(runs, job.branching.length)) {
      float computed = side(each, x, job.branching.length);
      if constexpr (Form == ManyPaths::select) asm volatile("" : "+f"(computed));  // as in select.cu
      result |= __float_as_uint(computed) & (0U - static_cast<unsigned>(each == path));
    }
    probe.rejoin();
  }
  job.out[i] = __uint_as_float(result);
}

template <typename Probe>
auto many_paths_as(ManyPaths form) {
  if (form == ManyPaths::select) return many_paths<Probe, ManyPaths::select>;
  return form == ManyPaths::regrouped ? many_paths<Probe, ManyPaths::regrouped>
                                      : many_paths<Probe, ManyPaths::divergent>;
}

cudaError_t launch_many_paths(const BranchJob& job, ManyPaths form, cudaStream_t stream) {
  const auto kernel = job.tally != nullptr ? many_paths_as<BallotProbe>(form) : many_paths_as<NoProbe>(form);
  // Regrouped, each path has a warp of its own even among the last few elements.
  const unsigned group = form == ManyPaths::regrouped ? warp_size * job.branching.paths : 1;
  kernel<<<blocks_for(divide_up(job.count, group) * group), block_threads, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
