#include "gpu/device.h"

#include "gpu/check.h"
#include "kernels/escape/pass.h"
#include "kernels/measuring/measuring.h"

namespace warpbrot::gpu {

int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

int runtime_version() {
  return CUDART_VERSION;
}

std::string built_architectures() {
  return WARPBROT_CUDA_ARCHITECTURES;
}

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

Device open_device(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "starting");
  const int compute_capability = properties.major * 10 + properties.minor;
  require_toolkit_for(compute_capability, runtime_version());

  check(cudaSetDevice(index), "starting");
  // A build for other GPUs shows only when a kernel is launched.
  check(kernels::launch_delay(0, nullptr), "starting");
  check(cudaDeviceSynchronize(), "starting");

  const auto attribute = [index](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index), "describing itself");
    return value;
  };
  return {.index = index,
          .name = properties.name,
          .compute_capability = compute_capability,
          .multiprocessors = properties.multiProcessorCount,
          .clock_hz = 1e3 * attribute(cudaDevAttrClockRate),
          .f32_to_f64_ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio),
          .memory_bytes = properties.totalGlobalMem,
          .shares_host_memory = properties.integrated != 0,
          .copy_engines = properties.asyncEngineCount};
}

void load_deep_kernels(Precision precision) {
  check(kernels::load_deep_kernels(precision), "starting");
}

double free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "describing itself");
  return static_cast<double>(free);
}

}  // namespace warpbrot::gpu
