// Watches, through CUPTI, every kernel that other code in this process launches. Each function is for one
// call in a process, adds to its file by the time that the process exits, and throws GpuError if CUPTI
// refuses.
#pragma once

#include <string>

namespace warpbrot::gpu {

// A line of "KERNEL NANOSECONDS" for each launch.
void record_kernel_times(const std::string& path);

// Lines of "KERNEL OFFSET ISSUES LANES ENABLED_LANES", to be summed, for the machine instructions that
// device 0 runs. It patches the kernels, which then run slowly.
void record_instruction_counts(const std::string& path);

}  // namespace warpbrot::gpu
