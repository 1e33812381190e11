// A library that is loaded only when it is needed, so that the program starts without it.
#pragma once

#include <string>

namespace warpbrot::gpu {

class SharedLibrary {
 public:
  // Loads the file named by the environment variable `override_variable`, if set, or else looks for
  // `name` on the loader's path and in the CUDA Toolkit. Throws GpuError. It is never unloaded.
  SharedLibrary(const std::string& name, const char* override_variable);

  // NVIDIA's libraries open their companions by bare name, which fails off the loader's path unless the
  // companion is already loaded. This loads it from the library's own folder, if it is there.
  void load_companion(const std::string& name) const;

  [[nodiscard]] void* symbol(const char* name) const;

 private:
  std::string name_;
  void* handle_ = nullptr;
};

}  // namespace warpbrot::gpu

// The function of this name, typed as its header declares it.
#define WARPBROT_FUNCTION(library, name) reinterpret_cast<decltype(&(name))>((library).symbol(#name))
