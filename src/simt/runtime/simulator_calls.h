// All that the stand-in runtime asks of the simulator. The two are built by different compilers, so it is
// plain data.
#pragma once

#include <cstddef>

namespace warpbrot::simt {

struct KernelLimits {
  std::size_t shared_bytes;
  std::size_t local_bytes;
  int most_threads;
};

struct SimulatorCalls {
  int compute_capability;
  void* (*load)(const void* fat_binary);
  // False if a GPU would refuse the shape. A fault in the kernel ends the program.
  bool (*launch)(void* module, const char* kernel, const unsigned* grid, const unsigned* block,
                 std::size_t shared_bytes, void** arguments);
  KernelLimits (*limits_of)(void* module, const char* kernel);
  void* (*variable)(void* module, const char* name);
  void* (*allocate)(std::size_t bytes);
  bool (*release)(void* start);
  void (*admit)(void* start, std::size_t bytes);
  // From there to the end of the allocation, or 0 if it is in none.
  std::size_t (*room_at)(const void* address);
};

}  // namespace warpbrot::simt
