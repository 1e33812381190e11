#include "kernels/measuring/measuring.h"
#include "numbers/portable.h"

namespace warpbrot::kernels {

template <typename T>
__global__ void fma_burn(int rounds, T factor, double* sink) {
  constexpr int chains = 8;
  T values[chains];
  for (int i = 0; i < chains; ++i) values[i] = static_cast<T>(threadIdx.x + i);
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < fmas_per_round; ++i) values[i % chains] = fused(values[i % chains], factor, T(1));
  }
  T sum = 0;
  for (const T value : values) sum += value;
  // Never true, but the compiler cannot know that, so the work stays.
  if (sum < 0) *sink = sum;
}

cudaError_t launch_fma_burn(Precision precision, int blocks, int rounds, double* sink, cudaStream_t stream) {
  if (runs_on_floats(precision))
    fma_burn<<<blocks, fma_block_threads, 0, stream>>>(rounds, 0.999F, sink);
  else
    fma_burn<<<blocks, fma_block_threads, 0, stream>>>(rounds, 0.999, sink);
  return cudaGetLastError();
}

__global__ void delay(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

cudaError_t launch_delay(int microseconds, cudaStream_t stream) {
  constexpr long long cycles_per_microsecond = 2000;  // roughly; a slower clock only waits longer
  delay<<<1, 1, 0, stream>>>(microseconds * cycles_per_microsecond);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
