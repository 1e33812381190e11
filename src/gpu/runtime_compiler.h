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
  int architecture = 0;  // of both; lower than was asked if the compiler does not know that

  [[nodiscard]] const std::string& image_for(int compute_capability) const {
    return compute_capability == architecture ? machine_code : ptx;
  }
};

// Functions need no __device__. Throws InputError with the compiler's messages if the source is at
// fault, and GpuError if NVRTC is missing.
Compiled compile(const std::string& source, const std::vector<SourceFile>& headers, int compute_capability);

}  // namespace warpbrot::gpu
