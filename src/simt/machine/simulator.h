// A GPU made of the host's cores: it loads PTX and runs kernels a warp at a time, counting the lanes at work.
#pragma once

#include <list>

#include "base/thread_pool.h"
#include "simt/machine/block.h"

namespace warpbrot::simt {

// Of the instructions that the warps of one block may issue: some ten seconds' worth.
constexpr std::uint64_t default_step_limit = 500'000'000;

struct SimulatorOptions {
  int threads = 0;  // one for each core
  std::uint64_t step_limit = default_step_limit;
  // Zeroed memory for the counts of the module's function with this index, which must outlive the simulator.
  // Without it, they are kept on the heap.
  std::function<std::byte*(const DeviceCode& code, std::size_t function, std::size_t bytes)> storage = {};
  // Gets what kernels print, in the order of their blocks.
  std::function<void(std::string_view)> print = {};
};

struct LoadedKernel {
  Program program;
  std::span<std::byte> counts;
  std::vector<std::byte> own_counts = {};
};

class LoadedModule {
 public:
  // The code's text must outlive it. Throws InputError.
  LoadedModule(const DeviceCode& device_code, DeviceMemory& memory);

  // Empty if there is no such variable.
  [[nodiscard]] Region variable(std::string_view name) const;

  const DeviceCode code;
  const ptx::Module syntax;
  std::map<std::string, LoadedKernel, std::less<>> kernels;  // those that have been asked for

 private:
  std::map<std::string, Region, std::less<>> variables_;
};

// One thread at a time may use it.
class Simulator {
 public:
  explicit Simulator(SimulatorOptions options = {}) : options_(std::move(options)), pool_(options_.threads) {}

  LoadedModule& load(const DeviceCode& code) { return modules_.emplace_back(code, memory); }
  // By its mangled name. Throws InputError if there is none.
  LoadedKernel& kernel(LoadedModule& module, std::string_view name);

  // `arguments` points to each of the kernel's, as for cudaLaunchKernel. Throws Fault or Cancelled.
  void launch(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments,
              const Progress& progress);

  DeviceMemory memory;

 private:
  SimulatorOptions options_;
  ThreadPool pool_;
  std::list<LoadedModule> modules_;
};

// Whether a GPU would accept it.
bool is_valid_launch(const Program& program, const LaunchShape& shape);

}  // namespace warpbrot::simt
