// Runs the kernels that this executable was built with, on the simulator.
#pragma once

#include "simt/machine/simulator.h"

namespace warpbrot::simt {

class OwnKernels {
 public:
  explicit OwnKernels(SimulatorOptions options);

  // By its name in full, as "warpbrot::kernels::hello". Throws GpuError if the build has no PTX for it.
  void launch(std::string_view name, const LaunchShape& shape, std::vector<void*> arguments,
              const Progress& progress);

  // For kernels to read and write.
  template <typename T>
  void admit(std::vector<T>& array) {
    simulator_.memory.admit(array.data(), array.size() * sizeof(T));
  }

 private:
  std::string executable_;
  Simulator simulator_;
};

}  // namespace warpbrot::simt
