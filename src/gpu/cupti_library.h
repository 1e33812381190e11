// Loads CUPTI when it is first called, and turns its refusals into advice.
#pragma once

#include <cuda.h>
#include <cupti_result.h>
#include <fmt/format.h>

#include "base/error.h"
#include "gpu/shared_library.h"

// CUPTI's calls each take one structure, which must state its own size.
#define WARPBROT_CUPTI_PARAMS(Type, name) \
  Type name{};                            \
  (name).structSize = Type##_STRUCT_SIZE
#define WARPBROT_CUPTI(function, params) \
  check_cupti(WARPBROT_FUNCTION(cupti(), function)(&(params)), #function)

namespace warpbrot::gpu {

inline const SharedLibrary& cupti() {
  static const SharedLibrary library = [] {
    SharedLibrary loaded(fmt::format("libcupti.so.{}", CUDA_VERSION / 1000), "WARPBROT_CUPTI_LIBRARY");
    loaded.load_companion("libnvperf_host.so");
    return loaded;
  }();
  return library;
}

inline void check_cupti(CUptiResult result, const char* call) {
  switch (result) {
    case CUPTI_SUCCESS:
      return;
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      throw GpuError(
          "the driver denies them (ERR_NVGPUCTRPERM): run as root, or load the nvidia module with "
          "NVreg_RestrictProfilingToAdminUsers=0");
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      throw GpuError("another profiler or monitor holds them: stop it, or use --once under Nsight Compute");
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      throw GpuError("this kind of virtual GPU has none: rely on the instrumented figure");
    default:
      throw GpuError(
          fmt::format("{} failed with CUPTI error {}: check that the driver is as new as the toolkit", call,
                      static_cast<int>(result)));
  }
}

}  // namespace warpbrot::gpu
