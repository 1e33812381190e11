// Brings together the survivors of a pass that are near each other on the reference, by a counting sort.
//
// Wins: after pixels have skipped and rebased each in its own way, 32 lanes read 32 lines of the orbit, and a
// step waits for memory. In order, a warp reads a few, and the warps beside it find them in the cache.
// Loses: neighbours in the picture, which tend to skip together, are torn apart; and an orbit that fits in
// the cache gains nothing.
#include "kernels/common/threads.cuh"
#include "kernels/escape/pass.h"

namespace warpbrot::kernels {

__global__ void count_buckets(const Ordering work, unsigned survivors) {
  if (global_thread() < survivors) atomicAdd(&work.bucket_sizes[work.buckets[global_thread()]], 1);
}

// Turns sizes into first places. Each warp keeps its own buckets in order, and that is order enough.
__global__ void place_buckets(const Ordering work) {
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned size = work.bucket_sizes[global_thread()];
  unsigned through = size;
  for (unsigned back = 1; back < warp_size; back *= 2) {
    const unsigned before = __shfl_up_sync(whole_warp, through, back);
    through += lane >= back ? before : 0;
  }
  const unsigned first =
      lane == warp_size - 1 ? atomicAdd(&work.bucket_sizes[Ordering::bucket_count], through) : 0;
  work.bucket_sizes[global_thread()] = __shfl_sync(whole_warp, first, warp_size - 1) + through - size;
}

__global__ void fill_buckets(const Ordering work, unsigned survivors) {
  const auto survivor = static_cast<unsigned>(global_thread());
  if (survivor < survivors) work.order[atomicAdd(&work.bucket_sizes[work.buckets[survivor]], 1)] = survivor;
}

cudaError_t launch_ordering(const Ordering& work, unsigned survivors, cudaStream_t stream) {
  constexpr unsigned threads = 256;
  count_buckets<<<divide_up(survivors, threads), threads, 0, stream>>>(work, survivors);
  place_buckets<<<Ordering::bucket_count / threads, threads, 0, stream>>>(work);
  fill_buckets<<<divide_up(survivors, threads), threads, 0, stream>>>(work, survivors);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
