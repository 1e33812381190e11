#include <csignal>
#include <new>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "simt/runtime/hosting.h"

int main(int argc, char** argv) {
  using namespace warpbrot;
  // A closed pipe or a file size limit then fails a write, which cleans up, instead of killing the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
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
