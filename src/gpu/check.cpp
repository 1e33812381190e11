#include "gpu/check.h"

#include <fmt/format.h>

#include "base/error.h"
#include "gpu/device.h"

namespace warpbrot::gpu {

std::string explain(cudaError_t error, std::string_view doing) {
  // The runtime reports a missing driver as one that is too old.
  const bool no_driver = error == cudaErrorInsufficientDriver && driver_version() == 0;
  if (no_driver || error == cudaErrorStubLibrary) {
    return "no NVIDIA driver was found: install one (nvidia-smi should then list the GPU), or use --backend "
           "cpu";
  }
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
      return fmt::format(
          "the NVIDIA driver is too old (it supports CUDA {}, and this build uses {}): update the driver, "
          "rebuild with an older toolkit, or use --backend cpu",
          version_text(driver_version()), version_text(runtime_version()));
    case cudaErrorSystemDriverMismatch:
      return "the NVIDIA kernel module and its libraries differ in version: restart the machine, or use "
             "--backend cpu";
    case cudaErrorNoDevice:
      return "the NVIDIA driver sees no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --backend cpu";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return fmt::format(
          "this build has no code for this GPU (it has {}): rebuild here with "
          "-DCMAKE_CUDA_ARCHITECTURES=native, or use --backend cpu",
          built_architectures());
    case cudaErrorMemoryAllocation:
      return fmt::format(
          "the GPU is out of memory ({}): close other programs that use it, choose a smaller size, or use "
          "--backend cpu",
          doing);
    default:
      return fmt::format("the GPU failed while {}: {} ({}); --backend cpu avoids it", doing,
                         cudaGetErrorString(error), cudaGetErrorName(error));
  }
}

void check(cudaError_t result, std::string_view doing) {
  if (result == cudaSuccess) return;
  // Clears the error, if it is of a kind that can be cleared, so that a later call does not report it again.
  cudaGetLastError();
  throw GpuError(explain(result, doing));
}

}  // namespace warpbrot::gpu
