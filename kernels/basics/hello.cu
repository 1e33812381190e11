// Who am I? A launch is a grid of blocks, a block is cut into warps, and a warp has 32 lanes.
//
// The lanes of a warp print together and in order. Warps and blocks run in any order.
#include <cstdio>

#include "base/warp.h"
#include "kernels/basics/basics.h"
#include "kernels/common/launch.cuh"
#include "kernels/common/threads.cuh"

namespace warpbrot::kernels {

__device__ Greeting greet(bool print) {
  const Greeting me{blockIdx.x, threadIdx.x, threadIdx.x / warp_size, threadIdx.x % warp_size};
  if (print)
    printf("Hello from block %u, thread %u: warp %u, lane %u\n", me.block, me.thread, me.warp, me.lane);
  return me;
}

__global__ void hello(bool print, Greeting* greetings) {
  greetings[global_thread()] = greet(print);
}

cudaError_t launch_hello(unsigned blocks, unsigned threads, bool print, Greeting* greetings,
                         cudaStream_t stream) {
  return launch(hello, {dim3(blocks), dim3(threads)}, stream, print, greetings);
}

}  // namespace warpbrot::kernels
