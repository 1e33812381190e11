#include "io/images/codec_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"

namespace warpbrot {

CodecLibrary::CodecLibrary(const char* soname, const char* folder, const char* purpose)
    : soname_(soname), handle_(dlopen(soname, RTLD_NOW)) {
  if (handle_ != nullptr) return;
  const std::filesystem::path found = std::filesystem::path(folder) / soname;
  std::error_code ignored;
  if (found.is_absolute() && std::filesystem::exists(found, ignored))
    handle_ = dlopen(found.c_str(), RTLD_NOW);
  if (handle_ == nullptr)
    throw Error(fmt::format("{} files need the library {}: {}", purpose, soname, dlerror()));
}

void* CodecLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) throw Error(fmt::format("{} has no {}: install a newer one", soname_, name));
  return address;
}

}  // namespace warpbrot
