// What the rest of the program knows about the GPU. Needs no CUDA headers; in a build without CUDA,
// whatever would open a device throws GpuError.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "model/digit_stepper.h"
#include "model/engine.h"

namespace warpbrot::gpu {

// For `if constexpr` around calls to code that only a CUDA build has.
constexpr bool built_with_cuda = WARPBROT_HAS_CUDA != 0;

struct Device {
  int index = 0;
  std::string name;
  int compute_capability = 0;  // 90 for sm_90
  int multiprocessors = 0;
  double clock_hz = 0;
  int f32_to_f64_ratio = 1;
  std::size_t memory_bytes = 0;
  bool shares_host_memory = false;
  int copy_engines = 0;

  // So slow that pairs of floats are faster.
  [[nodiscard]] bool has_slow_f64() const { return f32_to_f64_ratio >= 24; }

  // FMAs a second by the data sheet. The lab measures its own figure.
  [[nodiscard]] double nominal_fma_rate(Precision precision) const {
    const int lanes = compute_capability >= 86 ? 128 : 64;
    return multiprocessors * lanes * clock_hz / (runs_on_floats(precision) ? 1 : f32_to_f64_ratio);
  }
};

// As CUDA encodes them: 13000 is 13.0. Zero without a driver, or in a build without CUDA.
int driver_version();
int runtime_version();

inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// Empty in a build without CUDA.
std::string built_architectures();

// Of the GPUs that this process may use; 0 if CUDA does not work.
int device_count();

// Throws GpuError if a toolkit of this version, as runtime_version() gives it, has dropped the GPU.
inline void require_toolkit_for(int compute_capability, int toolkit_version) {
  if (compute_capability < 75 && toolkit_version >= 13000)
    throw GpuError("this GPU (sm_" + std::to_string(compute_capability) + ") is too old for CUDA " +
                   version_text(toolkit_version) +
                   ": install CUDA 12 and build with that, or use --backend cpu");
}

// Starts CUDA, which takes about a third of a second, and makes the device current for this thread.
// Throws GpuError with advice if it cannot run our kernels.
Device open_device(int index = 0);

// Finishes the start for a perturbed precision, on the thread that opened the device.
void load_deep_kernels(Precision precision);

// A GpuError's message without its advice to use the CPU, for callers that already do.
inline std::string without_cpu_advice(const GpuError& error) {
  const std::string message = error.what();
  return message.substr(0, message.find(", or use --backend cpu"));
}

std::unique_ptr<Engine> make_engine(const Device& device);
// For digits of at least 1024 slots.
std::unique_ptr<DigitStepper> make_digit_stepper(const Device& device, const Digits& c);

// Only CUDA builds have these two, which use the current device.
double free_memory();
void add_host_arrays(const float* a, const float* b, float* sum, std::size_t count);

}  // namespace warpbrot::gpu
