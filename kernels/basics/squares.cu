// One thread for each element. A block holds at most 1024 threads, so the index must count blocks too, and
// the last block has threads to spare. The product needs 64 bits from i = 65536 on.
#include "kernels/basics/basics.h"

namespace warpbrot::kernels {

__global__ void fill_with_squares(std::uint64_t* squares, std::size_t count) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) squares[i] = i * i;
}

cudaError_t launch_squares(std::uint64_t* squares, std::size_t count, cudaStream_t stream) {
  const unsigned threads = 256;
  const unsigned blocks = (count + threads - 1) / threads;  // rounded up
  fill_with_squares<<<blocks, threads, 0, stream>>>(squares, count);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
