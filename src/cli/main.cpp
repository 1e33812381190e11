#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <new>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "simt/runtime/hosting.h"

namespace {

// Otherwise the next file to be opened would take the number, and with it all that is printed. Opened the
// wrong way round, these fail as closed ones do.
void hold_closed_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace warpbrot;
  hold_closed_standard_descriptors();
  // A closed pipe or a file size limit then fails a write, which cleans up, instead of killing the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if our parent ignored it, our children would leave no status
  try {
    simt::host_program_if_asked(argc, argv);
    const cli::Command root{"warpbrot",
                            "Draws the Mandelbrot set, and measures what warp divergence costs.",
                            {},
                            nullptr,
                            {cli::render_command(), cli::explore_command(), cli::animate_command(),
                             cli::profile_command(), cli::basics_command(), cli::doctor_command()}};
    cli::dispatch(cli::with_completion(root), argc, argv);
    return 0;
  } catch (const InputError& error) {
    cli::complain(error.what());
    return 2;
  } catch (const Cancelled&) {
    cli::complain("interrupted");
    cli::pass_on_signal();
  } catch (const std::bad_alloc&) {
    cli::complain("out of memory");
  } catch (const std::exception& error) {
    cli::complain(error.what());
  }
  return 1;
}
