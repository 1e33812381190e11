#include "simt/runtime/simulated_device.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "simt/machine/simulator.h"
#include "simt/machine/source_line.h"

namespace warpbrot::simt {
namespace {

struct SimulatedDevice {
  RunFolder folder;
  Simulator simulator;
  std::mutex mutex = {};  // the program may launch from several threads
};

// Never destroyed, since the program's own destructors may still free memory.
SimulatedDevice* the_device = nullptr;

std::byte* mapped_file(const std::string& path, std::size_t bytes) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* const start = posix_fallocate(file, 0, static_cast<off_t>(bytes)) == 0
                          ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                          : MAP_FAILED;
  close(file);
  if (start == MAP_FAILED)
    throw Error("cannot write " + in_quotes(path));  // NOLINT(performance-no-int-to-ptr)
  return static_cast<std::byte*>(start);
}

// No exception may pass through the program, which could catch it.
template <typename Work>
auto ending_on_failure(Work work) {
  const std::lock_guard lock(the_device->mutex);
  try {
    return work();
  } catch (const std::exception& error) {
    if (the_device->folder.path.empty())
      fmt::print(stderr, "{}\n", error.what());
    else
      std::ofstream(the_device->folder.fault()) << error.what();
    std::fflush(nullptr);
    _exit(1);
  }
}

LoadedKernel& kernel_named(void* module, const char* name) {
  return the_device->simulator.kernel(*static_cast<LoadedModule*>(module), name);
}

bool launch_kernel(void* module, const char* name, const unsigned* grid, const unsigned* block,
                   std::size_t shared_bytes, void** arguments) {
  return ending_on_failure([&] {
    LoadedKernel& kernel = kernel_named(module, name);
    const LaunchShape shape{{grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}, shared_bytes};
    if (!is_valid_launch(kernel.program, shape)) return false;
    try {
      the_device->simulator.launch(kernel, shape, arguments, Progress());
    } catch (const Fault& fault) {
      throw Error(fault_text(kernel.program, fault));
    }
    return true;
  });
}

KernelLimits limits_of(void* module, const char* name) {
  return ending_on_failure([&] {
    const Program& program = kernel_named(module, name).program;
    const auto bound = static_cast<int>(program.kernel->most_threads);
    return KernelLimits{program.static_shared_bytes, program.routines.front().local_bytes,
                        bound != 0 ? bound : 1024};
  });
}

}  // namespace

const SimulatorCalls& start_simulated_device(const HostedRun& run) {
  const auto storage = [folder = run.folder](const DeviceCode& code, std::size_t function,
                                             std::size_t bytes) {
    return mapped_file(folder.counts(code, function), bytes);
  };
  const auto print = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); };
  the_device = new SimulatedDevice{
      run.folder,
      Simulator({run.threads, run.step_limit,
                 run.folder.path.empty() ? decltype(SimulatorOptions::storage)() : storage, print})};
  static const SimulatorCalls calls{
      .compute_capability = run.compute_capability,
      .load = [](const void* fat_binary) -> void* {
        return ending_on_failure([&] { return &the_device->simulator.load(device_code_at(fat_binary)); });
      },
      .launch = launch_kernel,
      .limits_of = limits_of,
      .variable =
          [](void* module, const char* name) {
            return std::bit_cast<void*>(static_cast<LoadedModule*>(module)->variable(name).start);
          },
      .allocate = [](std::size_t bytes) { return the_device->simulator.memory.allocate(bytes); },
      .release =
          [](void* start) {
            return ending_on_failure([&] { return the_device->simulator.memory.release(start); });
          },
      .admit = [](void* start, std::size_t bytes) { the_device->simulator.memory.admit(start, bytes); },
      .room_at = [](const void* start) -> std::size_t {
        const auto address = reinterpret_cast<std::uint64_t>(start);
        const Region region = the_device->simulator.memory.region_at(address);
        return region.bytes > 0 ? region.start + region.bytes - address : 0;
      }};
  return calls;
}

}  // namespace warpbrot::simt
