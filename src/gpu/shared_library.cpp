#include "gpu/shared_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"

namespace warpbrot::gpu {

SharedLibrary::SharedLibrary(const std::string& name, const char* override_variable) : name_(name) {
  if (const char* path = std::getenv(override_variable)) {
    handle_ = dlopen(path, RTLD_NOW);
    if (handle_ == nullptr)
      throw GpuError(fmt::format("{} names {}, which cannot be loaded", override_variable, in_quotes(path)));
    return;
  }
  for (const char* folder :
       {"", WARPBROT_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/", "/usr/local/cuda/extras/CUPTI/lib64/"}) {
    handle_ = dlopen((folder + name).c_str(), RTLD_NOW);
    if (handle_ != nullptr) return;
  }
  throw GpuError(fmt::format("{} was not found: install the CUDA Toolkit, or set {} to its path", name,
                             override_variable));
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr)
    throw GpuError(fmt::format("{} has no {}: install a newer CUDA Toolkit", name_, name));
  return address;
}

}  // namespace warpbrot::gpu
