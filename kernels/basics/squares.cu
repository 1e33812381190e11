// One thread for each element. A block holds at most 1024 threads, so the index must count blocks too, and
// the last block has threads to spare. The product needs 64 bits from i = 65536 on.
#include "kernels/basics/basics.h"
#include "kernels/common/launch.cuh"
#include "kernels/common/threads.cuh"

namespace warpbrot::kernels {

__global__ void fill_with_squares(std::uint64_t* squares, std::size_t count) {
  const std::uint64_t i = global_thread();
  if (i < count) squares[i] = i * i;
}

cudaError_t launch_squares(std::uint64_t* squares, std::size_t count, cudaStream_t stream) {
  return launch(fill_with_squares, thread_each(count), stream, squares, count);
}

}  // namespace warpbrot::kernels
