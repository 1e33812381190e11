// Kernels that serve the benchmark.
#pragma once

#include <cuda_runtime_api.h>

#include "model/precision.h"

namespace warpbrot::kernels {

// The FMAs that each thread of `launch_fma_burn` performs in one round.
constexpr int fmas_per_round = 512;
constexpr int fma_block_threads = 256;

// Nothing but independent FMAs: the ceiling that other kernels are held against.
cudaError_t launch_fma_burn(Precision precision, int blocks, int rounds, double* sink, cudaStream_t stream);

// Keeps the stream busy for a moment, so that the host can queue what follows before the GPU starts on it.
cudaError_t launch_delay(int microseconds, cudaStream_t stream);

}  // namespace warpbrot::kernels
