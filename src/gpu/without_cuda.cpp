// Stands in for this whole folder in a build without CUDA.
#include "gpu/device.h"

namespace warpbrot::gpu {
namespace {

constexpr const char* not_built =
    "this build has no CUDA support: install the CUDA Toolkit and build again, or use --backend cpu";

}  // namespace

int driver_version() {
  return 0;
}

int runtime_version() {
  return 0;
}

std::string built_architectures() {
  return {};
}

Device open_device(int /*index*/) {
  throw GpuError(not_built);
}

std::unique_ptr<Engine> make_engine(const Device& /*device*/) {
  throw GpuError(not_built);
}

}  // namespace warpbrot::gpu
