// The few things that need CUDA's driver API, which is loaded on demand.
#pragma once

#include <cuda.h>

#include <string>

#include "gpu/shared_library.h"
#include "gpu/stream.h"

namespace warpbrot::gpu {

CUcontext current_context();

// Code that was compiled at run time.
class Module {
 public:
  explicit Module(const std::string& image);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // For a kernel with one parameter.
  void launch(const std::string& kernel, unsigned blocks, unsigned threads, void* argument,
              const Stream& stream) const;

 private:
  CUmodule module_ = nullptr;
};

}  // namespace warpbrot::gpu
