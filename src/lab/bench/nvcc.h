// The user's nvcc, which compiles their code with or without a GPU.
#pragma once

#include "base/child_process.h"
#include "gpu/runtime_compiler.h"

namespace warpbrot::lab {

class Nvcc {
 public:
  // It keeps its temporary files in `folder`, so that an interruption leaves none, and finds Warpbrot's
  // embedded sources there. Throws GpuError if there is no nvcc.
  Nvcc(std::string folder, int compute_capability);

  [[nodiscard]] std::vector<std::string> command(const std::vector<std::string>& arguments) const;
  // The device code of one text. Throws InputError with the compiler's messages.
  [[nodiscard]] gpu::Compiled compile(const std::string& source,
                                      const std::vector<std::string>& include_folders,
                                      const Progress& progress) const;

 private:
  std::string program_;
  std::string folder_;
  int compute_capability_;
};

// The first lines that say "error", since warnings may come before them.
std::string compiler_errors(const Exit& exit);

}  // namespace warpbrot::lab
