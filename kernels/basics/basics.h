// Launchers for the first steps in CUDA. They neither allocate nor wait.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace warpbrot::kernels {

struct Greeting {
  unsigned block;
  unsigned thread;
  unsigned warp;
  unsigned lane;
};

// Each thread stores its greeting, and with `print` also prints it.
cudaError_t launch_hello(unsigned blocks, unsigned threads, bool print, Greeting* greetings,
                         cudaStream_t stream);

cudaError_t launch_squares(std::uint64_t* squares, std::size_t count, cudaStream_t stream);

// The arrays must be aligned to 16 bytes.
cudaError_t launch_add(const float* a, const float* b, float* sum, std::size_t count, cudaStream_t stream);

// A common mistake: one block, whatever the count.
constexpr unsigned one_block_threads = 100;
cudaError_t launch_add_in_one_block(const float* a, const float* b, float* sum, std::size_t count,
                                    cudaStream_t stream);

enum class PaletteMemory { global, constant, shared, texture };

struct PaletteReads {
  PaletteMemory memory;
  bool scattered;
  const unsigned* palette;  // lookup_entries of them
  cudaTextureObject_t texture;
  unsigned* sums;
  unsigned threads;  // a multiple of 1024
};

cudaError_t set_constant_palette(const unsigned* host_palette, cudaStream_t stream);
cudaError_t launch_palette_reads(const PaletteReads& reads, cudaStream_t stream);

}  // namespace warpbrot::kernels
