// One small table, read from four kinds of memory.
//
// Constant memory wins when a warp's lanes want one entry, and loses badly when they differ, since it serves
// one address at a time. Shared memory serves 32 banks at once. Global and texture reads go through the L1
// cache.
#include "kernels/basics/basics.h"
#include "kernels/common/blocks.h"
#include "workloads/lookup.h"

namespace warpbrot::kernels {

__constant__ unsigned constant_palette[lookup_entries];

template <PaletteMemory Memory>
__global__ void palette_reads(const PaletteReads job) {
  __shared__ unsigned shared_palette[Memory == PaletteMemory::shared ? lookup_entries : 1];
  if constexpr (Memory == PaletteMemory::shared) {
    for (unsigned i = threadIdx.x; i < lookup_entries; i += blockDim.x) shared_palette[i] = job.palette[i];
    __syncthreads();
  }
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  job.sums[thread] = sum_of_lookups(thread, job.scattered, [&](unsigned index) {
    if constexpr (Memory == PaletteMemory::global)
      return job.palette[index];
    else if constexpr (Memory == PaletteMemory::constant)
      return constant_palette[index];
    else if constexpr (Memory == PaletteMemory::shared)
      return shared_palette[index];
    else
      return tex1Dfetch<unsigned>(job.texture, static_cast<int>(index));
  });
}

cudaError_t set_constant_palette(const unsigned* host_palette, cudaStream_t stream) {
  return cudaMemcpyToSymbolAsync(constant_palette, host_palette, sizeof constant_palette, 0,
                                 cudaMemcpyHostToDevice, stream);
}

cudaError_t launch_palette_reads(const PaletteReads& reads, cudaStream_t stream) {
  void (*const kernels[])(PaletteReads) = {
      palette_reads<PaletteMemory::global>, palette_reads<PaletteMemory::constant>,
      palette_reads<PaletteMemory::shared>, palette_reads<PaletteMemory::texture>};
  kernels[static_cast<int>(reads.memory)]<<<blocks_for(reads.threads), block_threads, 0, stream>>>(reads);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
