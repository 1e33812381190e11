#pragma once

#include "kernels/common/threads.cuh"

namespace warpbrot::kernels {

// Hands out element numbers. A warp claims 32 at a time, because one atomic for each element would queue
// the whole GPU at a single address.
class Tickets {
 public:
  __device__ explicit Tickets(unsigned* counter) : counter_(counter) {}

  // Called by the whole warp. Each lane in `wanting` gets a number of its own.
  __device__ unsigned draw(unsigned wanting) {
    const unsigned lane = thread_in_block() % warp_size;
    const unsigned rank = rank_among(wanting);
    const unsigned wanted = __popc(wanting);
    unsigned ticket = end_ - left_ + rank;
    if (wanted > left_) {
      const unsigned start = __shfl_sync(whole_warp, lane == 0 ? atomicAdd(counter_, warp_size) : 0, 0);
      if (rank >= left_) ticket = start + rank - left_;
      end_ = start + warp_size;
      left_ += warp_size;
    }
    left_ -= wanted;
    return ticket;
  }

 private:
  unsigned* counter_;
  unsigned end_ = 0;
  unsigned left_ = 0;
};

}  // namespace warpbrot::kernels
