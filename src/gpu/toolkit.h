// Where a CUDA Toolkit may be, and which GPUs it serves. Needs no CUDA headers.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <vector>

namespace warpbrot::gpu {

inline std::vector<std::filesystem::path> toolkit_roots() {
  std::vector<std::filesystem::path> roots;
  for (const char* const variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* const root = std::getenv(variable); root != nullptr && *root != 0)
      roots.emplace_back(root);
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  return roots;
}

// What to ask of a compiler that knows these compute capabilities. For a newer GPU it is the compiler's
// newest, whose PTX the driver can compile.
inline int architecture_for(int compute_capability, std::span<const int> known) {
  int best = 0;
  for (const int each : known) {
    if (each <= compute_capability) best = std::max(best, each);
  }
  return best > 0 ? best : compute_capability;
}

}  // namespace warpbrot::gpu
