// NVRTC, loaded on demand. Compiling needs no GPU.
#pragma once

#include <string>
#include <vector>

namespace warpbrot::gpu {

struct SourceFile {
  std::string name;
  std::string text;
};

struct Compiled {
  std::string machine_code;
  std::string ptx;
};

// Functions need no __device__. Throws InputError with the compiler's messages if the source is at
// fault, and GpuError if NVRTC is missing.
Compiled compile(const std::string& source, const std::vector<SourceFile>& headers, int compute_capability);

}  // namespace warpbrot::gpu
