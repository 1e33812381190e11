// Stands in for this whole folder in a build without CUDA.
#include "gpu/device.h"
#include "gpu/program_watch.h"
#include "gpu/runtime_compiler.h"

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

int device_count() {
  return 0;
}

Device open_device(int /*index*/) {
  throw GpuError(not_built);
}

void load_deep_kernels(Precision /*precision*/) {
  throw GpuError(not_built);
}

std::unique_ptr<Engine> make_engine(const Device& /*device*/) {
  throw GpuError(not_built);
}

std::unique_ptr<DigitStepper> make_digit_stepper(const Device& /*device*/, const Digits& /*c*/) {
  throw GpuError(not_built);
}

Compiled compile(const std::string& /*source*/, const std::vector<SourceFile>& /*headers*/,
                 int /*compute_capability*/) {
  throw GpuError(not_built);
}

void record_kernel_times(const std::string& /*path*/) {
  throw GpuError(not_built);
}

void record_instruction_counts(const std::string& /*path*/) {
  throw GpuError(not_built);
}

}  // namespace warpbrot::gpu
