// The first two kernels, for a machine without a GPU.
#include "base/tiling.h"
#include "kernels/basics/basics.h"
#include "lab/experiments/basics/basics.h"
#include "simt/own_kernels.h"

namespace warpbrot::lab {

std::vector<kernels::Greeting> simulated_greetings(Lab& lab, unsigned blocks, unsigned threads, bool print) {
  simt::OwnKernels own({.threads = lab.threads(), .print = [](std::string_view text) {
                          std::fwrite(text.data(), 1, text.size(), stdout);
                        }});
  std::vector<kernels::Greeting> greetings(std::size_t{blocks} * threads, {~0U, ~0U, ~0U, ~0U});
  own.admit(greetings);
  kernels::Greeting* start = greetings.data();
  own.launch("warpbrot::kernels::hello", {{blocks, 1, 1}, {threads, 1, 1}}, {&print, &start}, lab.progress);
  std::fflush(stdout);
  return greetings;
}

std::string squares_on_simulator(Lab& lab, const std::vector<std::uint64_t>& expected) {
  constexpr std::size_t most_simulated = 10'000'000;
  constexpr unsigned threads = 256;
  std::size_t count = expected.size();
  if (count > most_simulated)
    return "Only the CPU filled the array: the simulator takes up to 10 million elements.";
  simt::OwnKernels own({.threads = lab.threads()});
  std::vector<std::uint64_t> squares(count, ~std::uint64_t{0});
  own.admit(squares);
  std::uint64_t* start = squares.data();
  try {
    own.launch("warpbrot::kernels::fill_with_squares",
               {{divide_up<unsigned>(count, threads), 1, 1}, {threads, 1, 1}}, {&start, &count},
               lab.progress);
  } catch (const GpuError& error) {
    return std::string("Only the CPU filled the array, since ") + error.what() + ".";
  }
  if (squares != expected) throw Error("the kernel gave a wrong result on the simulator");
  return "The kernel ran on the simulator, which is not timed, and agrees with the CPU on every element.";
}

}  // namespace warpbrot::lab
