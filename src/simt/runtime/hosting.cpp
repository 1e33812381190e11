#include "simt/runtime/hosting.h"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "gpu/program_watch.h"
#include "simt/runtime/simulated_device.h"

namespace warpbrot::simt {
namespace {

constexpr std::string_view hosting_flag = "--host-profiled-program";
constexpr int first_program_argument = 8;

void* symbol_in(const std::string& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw Error(std::string("cannot load the program: ") + dlerror());
  void* const address = dlsym(handle, name);
  if (address == nullptr) throw Error(std::string("the program has no ") + name);
  return address;
}

void watch_gpu(const HostedRun& run) {
  try {
    if (run.kind == RunKind::timed)
      gpu::record_kernel_times(run.folder.times());
    else
      gpu::record_instruction_counts(run.folder.counters());
  } catch (const GpuError& error) {
    std::ofstream(run.folder.denial()) << error.what();
    if (run.kind == RunKind::counted) _exit(0);
  }
}

using MainFunction = int (*)(int, char**, char**);

MainFunction load_program(const HostedRun& run) {
  if (run.kind != RunKind::simulated) {
    // The program's device 0 is then the one that was chosen.
    const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
    const std::string chosen =
        visible != nullptr ? std::string(split(visible, ',').at(run.device)) : std::to_string(run.device);
    if (run.device != 0) setenv("CUDA_VISIBLE_DEVICES", chosen.c_str(), 1);
    return reinterpret_cast<MainFunction>(symbol_in(run.folder.real_program(), "main"));
  }
  *static_cast<const SimulatorCalls**>(symbol_in(run.folder.stand_in(), "warpbrot_simulator")) =
      &start_simulated_device(run);
  return reinterpret_cast<MainFunction>(symbol_in(run.folder.simulated_program(), "main"));
}

}  // namespace

std::vector<std::string> hosting_command(const HostedRun& run) {
  std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe"),
                                   std::string(hosting_flag),
                                   std::to_string(static_cast<int>(run.kind)),
                                   run.folder.path,
                                   std::to_string(run.compute_capability),
                                   std::to_string(run.device),
                                   std::to_string(run.threads),
                                   std::to_string(run.step_limit)};
  command.insert(command.end(), run.arguments.begin(), run.arguments.end());
  return command;
}

void host_program_if_asked(int argc, char** argv) {
  if (argc <= first_program_argument || argv[1] != hosting_flag) return;
  const HostedRun run{static_cast<RunKind>(std::stoi(argv[2])),
                      {argv[3]},
                      std::stoi(argv[4]),
                      std::stoi(argv[5]),
                      std::stoi(argv[6]),
                      std::stoull(argv[7]),
                      {}};
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Warpbrot ignores these two, which a child inherits.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  MainFunction program_main = nullptr;
  try {
    program_main = load_program(run);
    if (run.kind != RunKind::simulated) watch_gpu(run);
  } catch (const Error& error) {
    std::ofstream(run.folder.fault()) << error.what();
    _exit(1);
  }
  std::exit(program_main(argc - first_program_argument, argv + first_program_argument, environ));
}

}  // namespace warpbrot::simt
