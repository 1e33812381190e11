#include <optional>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/report_flags.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::cli {
namespace {

struct BasicsFlags {
  ReportFlags report;
  SettingFlags settings;
  Text n, blocks, block_threads;

  void run(const std::function<void(lab::Lab&)>& experiment) const {
    OutputSet outputs;
    report.run({settings.engine()}, outputs, experiment);
  }

  void run_on_gpu(const std::string& name,
                  const std::function<void(lab::Lab&, const OutputSet&)>& experiment) const {
    if (settings.engine().backend == Backend::cpu)
      throw InputError("basics " + name + " runs on a GPU, so it cannot go with --backend cpu");
    OutputSet outputs;
    report.run({settings.engine()}, outputs, [&](lab::Lab& lab) {
      if (!lab.gpu) throw GpuError("basics " + name + " needs a GPU, and " + lab.why_no_gpu);
      experiment(lab, outputs);
    });
  }
};

void hello(const BasicsFlags& flags) {
  constexpr std::uint64_t most_lines = 65536;
  const std::uint64_t threads = parse_whole(flags.block_threads.value_or("4"), "--threads", 1, 1024);
  const std::uint64_t blocks =
      parse_whole(flags.blocks.value_or("2"), "--blocks, with that many threads,", 1, most_lines / threads);
  OutputSet outputs;
  flags.report.run({flags.settings.engine()}, outputs, [&](lab::Lab& lab) {
    if constexpr (gpu::built_with_cuda)
      lab::basics_hello(lab, static_cast<unsigned>(blocks), static_cast<unsigned>(threads),
                        !outputs.uses_standard_output());
    else
      throw GpuError("basics hello has no kernel to run, since " + lab.why_no_gpu);
  });
}

void transfer(const BasicsFlags& flags) {
  flags.run_on_gpu("transfer", []([[maybe_unused]] lab::Lab& lab, const OutputSet& /*outputs*/) {
    if constexpr (gpu::built_with_cuda) lab::basics_transfer(lab);
  });
}

void squares(const BasicsFlags& flags) {
  // Beyond this, a square would not fit 64 bits.
  const std::size_t count = parse_whole(flags.n.value_or("30"), "--n", 1, std::uint64_t{1} << 32);
  flags.run([&](lab::Lab& lab) { lab::basics_squares(lab, count); });
}

void add(const BasicsFlags& flags) {
  std::optional<std::size_t> count;
  if (flags.n) count = parse_whole(*flags.n, "--n", 1, 1'000'000'000'000'000);
  flags.run([&](lab::Lab& lab) { lab::basics_add(lab, count); });
}

}  // namespace

Command basics_command() {
  const auto flags = std::make_shared<BasicsFlags>();
  const Options shared = flags->report.options() + flags->settings.options({Group::hardware});
  // In `hello`, threads are the GPU's.
  Options of_hello = shared;
  std::erase_if(of_hello, [](const Option& option) { return option.names == "--threads"; });
  of_hello = Options{{"--blocks", &flags->blocks, "B", "blocks in the grid (2)"},
                     {"--threads", &flags->block_threads, "T", "threads in a block (4)"}} +
             of_hello;
  return {"basics",
          "First steps in CUDA, measured",
          {},
          nullptr,
          {{"hello", "Each GPU thread says where it stands", of_hello, [flags] { hello(*flags); }, {}},
           {"squares",
            "Fill an array on the GPU and check it",
            Options{{"--n", &flags->n, "N", "elements (30)"}} + shared,
            [flags] { squares(*flags); },
            {}},
           {"add",
            "C = A + B, and where the time goes",
            Options{{"--n", &flags->n, "N", "elements (a sweep from 1000 to 1e8)"}} + shared,
            [flags] { add(*flags); },
            {}},
           {"transfer", "What it costs to move bytes", shared, [flags] { transfer(*flags); }, {}}}};
}

}  // namespace warpbrot::cli
