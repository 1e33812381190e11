#include "gpu/shared_library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstdlib>

#include "base/error.h"
#include "gpu/toolkit.h"

namespace warpbrot::gpu {

SharedLibrary::SharedLibrary(const std::string& name, const char* override_variable) : name_(name) {
  if (const char* path = std::getenv(override_variable)) {
    handle_ = dlopen(path, RTLD_NOW);
    if (handle_ == nullptr)
      throw GpuError(fmt::format("{} names {}, which cannot be loaded", override_variable, in_quotes(path)));
    return;
  }
  std::vector<std::filesystem::path> folders{"", WARPBROT_CUDA_LIBRARY_DIR};
  for (const std::filesystem::path& root : toolkit_roots())
    folders.insert(folders.end(), {root / "lib64", root / "lib", root / "extras/CUPTI/lib64"});
  for (const std::filesystem::path& folder : folders) {
    handle_ = dlopen((folder / name).c_str(), RTLD_NOW);
    if (handle_ != nullptr) return;
  }
  throw GpuError(
      fmt::format("{} was not found: install the CUDA Toolkit, or set CUDA_HOME to it, or {} to this file",
                  name, override_variable));
}

void SharedLibrary::load_companion(const std::string& name) const {
  link_map* loaded = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0)
    dlopen(std::filesystem::canonical(loaded->l_name).replace_filename(name).c_str(), RTLD_NOW);
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr)
    throw GpuError(fmt::format("{} has no {}: install a newer CUDA Toolkit", name_, name));
  return address;
}

}  // namespace warpbrot::gpu
