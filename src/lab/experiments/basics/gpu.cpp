// `basics hello`, and the GPU's row of `basics squares`.
#include <fmt/format.h>

#include "base/memory.h"
#include "kernels/basics/basics.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::lab {

void require_gpu_memory(double bytes, std::string_view what) {
  const double free = gpu::free_memory();
  if (bytes > free)
    throw InputError(fmt::format("{} needs {} of the GPU's memory, and {} is free", what, bytes_text(bytes),
                                 bytes_text(free)));
}

namespace {

std::vector<kernels::Greeting> greetings_from_gpu(Lab& lab, unsigned blocks, unsigned threads, bool print) {
  const gpu::Stream& stream = lab.gpu->stream();
  const std::size_t count = std::size_t{blocks} * threads;
  // printf's buffer is a ring, which silently loses the earliest lines when it is too small.
  constexpr std::size_t bytes_per_line = 512;
  gpu::check(
      cudaDeviceSetLimit(cudaLimitPrintfFifoSize, std::max<std::size_t>(1 << 20, bytes_per_line * count)),
      "making room to print");
  const gpu::DeviceBuffer<kernels::Greeting> greetings(count);
  gpu::fill_bytes(greetings.data(), count, 0xff, stream);
  gpu::check(kernels::launch_hello(blocks, threads, print, greetings.data(), stream.get()), "saying hello");
  return gpu::download(greetings.data(), count, stream);
}

}  // namespace

void basics_hello(Lab& lab, unsigned blocks, unsigned threads, bool print) {
  const auto greetings = (lab.gpu ? greetings_from_gpu : simulated_greetings)(lab, blocks, threads, print);
  Report& report = lab.report;
  report.experiment = "hello";
  report.title = fmt::format("{} blocks of {} threads said hello", blocks, threads);
  report.settings.merge({{"blocks", blocks}, {"threads", threads}});
  Table& table = report.add_table("threads", "", {});
  table.in_terminal = false;  // the threads have spoken for themselves
  for (const kernels::Greeting& greeting : greetings) {
    const std::size_t index = table.rows.size();
    Row& row = table.add(fmt::format("thread {}", index), lab.gpu ? Backend::cuda : Backend::cpu);
    row.merge({{"block", greeting.block},
               {"thread", greeting.thread},
               {"warp", greeting.warp},
               {"lane", greeting.lane}});
    require_correct(
        row, std::size_t{greeting.block} * threads + std::size_t{greeting.warp} * warp_size + greeting.lane ==
                 index);
  }
  if (!lab.gpu)
    report.verdict.emplace_back(
        "The kernel ran on the simulator, which prints its blocks in order. A GPU need not.");
  if (threads % warp_size != 0)
    report.verdict.push_back(
        fmt::format("A warp has 32 lanes, so {} of them stood empty in the last warp of each block.",
                    warp_size - threads % warp_size));
}

void squares_on_gpu(Lab& lab, Table& table, const std::vector<std::uint64_t>& expected) {
  const gpu::Stream& stream = lab.gpu->stream();
  const gpu::DeviceBuffer<std::uint64_t> squares(expected.size());
  lab.gpu->measure(
      table.add("one thread each", Backend::cuda),
      {.poison = [&] { gpu::fill_bytes(squares.data(), expected.size(), 0xff, stream); },
       .launch =
           [&](kernels::StepTally* /*tally*/) {
             gpu::check(kernels::launch_squares(squares.data(), expected.size(), stream.get()), "squaring");
           },
       .correct = [&] { return gpu::download(squares.data(), expected.size(), stream) == expected; },
       .instrumented = false,
       .counters = false});
}

}  // namespace warpbrot::lab
