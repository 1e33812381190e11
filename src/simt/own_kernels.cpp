#include "simt/own_kernels.h"

#include <fstream>
#include <sstream>

#include "simt/machine/source_line.h"

namespace warpbrot::simt {

OwnKernels::OwnKernels(SimulatorOptions options) : simulator_(std::move(options)) {
  std::ostringstream bytes;
  bytes << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
  executable_ = std::move(bytes).str();
}

void OwnKernels::launch(std::string_view name, const LaunchShape& shape, std::vector<void*> arguments,
                        const Progress& progress) {
  for (const DeviceCode& code : device_code_in(executable_)) {
    // Some modules are large, so only a likely one is parsed.
    if (code.ptx.find(name.substr(name.rfind(':') + 1)) == std::string_view::npos) continue;
    LoadedModule& module = simulator_.load(code);
    for (const ptx::Function& function : module.syntax.functions) {
      if (function.is_kernel && kernel_name_of(function.name) == name)
        return simulator_.launch(simulator_.kernel(module, function.name), shape, arguments.data(), progress);
    }
  }
  throw GpuError("this build has no PTX to simulate: add a virtual architecture to CMAKE_CUDA_ARCHITECTURES");
}

}  // namespace warpbrot::simt
