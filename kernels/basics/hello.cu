// Who am I? A launch is a grid of blocks, a block is cut into warps, and a warp has 32 lanes.
//
// The lanes of a warp print together and in order. Warps and blocks run in any order.
#include <cstdio>

#include "kernels/basics/basics.h"

namespace warpbrot::kernels {

__global__ void hello(bool print, Greeting* greetings) {
  const unsigned warp = threadIdx.x / warpSize;
  const unsigned lane = threadIdx.x % warpSize;
  if (print)
    printf("Hello from block %u, thread %u: warp %u, lane %u\n", blockIdx.x, threadIdx.x, warp, lane);

  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // this thread's place in the whole grid
  greetings[i] = {blockIdx.x, threadIdx.x, warp, lane};
}

cudaError_t launch_hello(unsigned blocks, unsigned threads, bool print, Greeting* greetings,
                         cudaStream_t stream) {
  // The 0 is the shared memory that each block gets. A stream is a queue, and a launch only joins it.
  hello<<<blocks, threads, 0, stream>>>(print, greetings);
  return cudaGetLastError();  // a launch returns nothing, so ask whether it was refused
}

}  // namespace warpbrot::kernels
