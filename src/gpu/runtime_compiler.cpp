#include "gpu/runtime_compiler.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <array>
#include <memory>

#include "base/text.h"
#include "gpu/shared_library.h"
#include "gpu/toolkit.h"

#define WARPBROT_NVRTC(function) WARPBROT_FUNCTION(nvrtc(), function)

namespace warpbrot::gpu {
namespace {

const SharedLibrary& nvrtc() {
  static const SharedLibrary library = [] {
    SharedLibrary loaded(fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000), "WARPBROT_NVRTC_LIBRARY");
    int major = 0;
    int minor = 0;
    WARPBROT_FUNCTION(loaded, nvrtcVersion)(&major, &minor);
    loaded.load_companion(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
    return loaded;
  }();
  return library;
}

void check_nvrtc(nvrtcResult result) {
  if (result == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)
    throw GpuError("NVRTC cannot load libnvrtc-builtins: put that beside libnvrtc, or on LD_LIBRARY_PATH");
  if (result != NVRTC_SUCCESS)
    throw GpuError(fmt::format("NVRTC failed: {}", WARPBROT_NVRTC(nvrtcGetErrorString)(result)));
}

std::string output_of(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
                      nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::string output(size, '\0');
  check_nvrtc(get(program, output.data()));
  return output;
}

std::vector<int> known_architectures() {
  int count = 0;
  check_nvrtc(WARPBROT_NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(count);
  check_nvrtc(WARPBROT_NVRTC(nvrtcGetSupportedArchs)(known.data()));
  return known;
}

std::string text_before_null(const std::string& text) {
  return text.substr(0, text.find('\0'));
}

}  // namespace

Compiled compile(const std::string& source, const std::vector<SourceFile>& headers, int compute_capability) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const SourceFile& header : headers) {
    names.push_back(header.name.c_str());
    texts.push_back(header.text.c_str());
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(WARPBROT_NVRTC(nvrtcCreateProgram)(
      &program, source.c_str(), "warpbrot", static_cast<int>(headers.size()), texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> owner(
      &program, WARPBROT_NVRTC(nvrtcDestroyProgram));

  const int target = architecture_for(compute_capability, known_architectures());
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", target);
  // Without contraction, every form of one function rounds alike.
  const std::array<const char*, 5> options{architecture.c_str(), "--std=c++20", "--fmad=false",
                                           "--device-as-default-execution-space", "--generate-line-info"};
  const nvrtcResult result = WARPBROT_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());
  if (result == NVRTC_ERROR_COMPILATION) {
    const std::string log =
        output_of(program, WARPBROT_NVRTC(nvrtcGetProgramLogSize), WARPBROT_NVRTC(nvrtcGetProgramLog));
    throw InputError(std::string(trimmed(text_before_null(log))));
  }
  check_nvrtc(result);
  return {output_of(program, WARPBROT_NVRTC(nvrtcGetCUBINSize), WARPBROT_NVRTC(nvrtcGetCUBIN)),
          text_before_null(output_of(program, WARPBROT_NVRTC(nvrtcGetPTXSize), WARPBROT_NVRTC(nvrtcGetPTX))),
          target};
}

}  // namespace warpbrot::gpu
