// The process in which a profiled program runs. It is Warpbrot's own executable, started again, which loads
// the program as a library and calls its main. So the program may crash or exit as it likes.
#pragma once

#include <string>
#include <vector>

#include "simt/runtime/run_folder.h"

namespace warpbrot::simt {

enum class RunKind { simulated, timed, counted };

struct HostedRun {
  RunKind kind;
  RunFolder folder;
  int compute_capability;
  int device;
  int threads;
  std::uint64_t step_limit;
  std::vector<std::string> arguments;  // from argv[0] on
};

// The command that starts such a process.
std::vector<std::string> hosting_command(const HostedRun& run);

// For the start of main(). If this process is one, it runs the program and never returns.
void host_program_if_asked(int argc, char** argv);

}  // namespace warpbrot::simt
