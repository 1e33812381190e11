#include "lab/experiments/program/builder.h"

#include <fmt/format.h>

#include "base/text.h"

namespace warpbrot::lab {
namespace {

// The linker writes "FILE:LINE:(OFFSET): undefined reference to `NAME'".
std::string link_error(const Exit& exit, std::string_view lack_of_cuda) {
  constexpr std::string_view marker = ": undefined reference to `";
  for (const std::string_view line : split(exit.output, '\n')) {
    const std::size_t at = line.find(marker);
    if (at == std::string_view::npos) continue;
    const std::string_view name = line.substr(at + marker.size(), line.size() - at - marker.size() - 1);
    const std::string_view before = line.substr(0, std::min(at, line.find(":(")));
    const std::string_view place = before.substr(before.rfind('/') + 1);
    const bool is_of_cuda = name.starts_with("cu") || name.starts_with("__cuda") || name.starts_with("npp") ||
                            name.starts_with("nv");
    return fmt::format("{}: {} {}", place, is_of_cuda ? lack_of_cuda : "none of the files defines", name);
  }
  return "the program does not link:\n" + std::string(trimmed(exit.output));
}

}  // namespace

ProgramBuilder::ProgramBuilder(const ProgramSettings& settings, simt::RunFolder folder,
                               int compute_capability, const Progress& progress)
    : folder_(std::move(folder)), nvcc_(folder_.path, compute_capability), progress_(progress) {
  ChildProcess stand_in(nvcc_.command({"-shared", "-cudart=none", "-I", folder_.path, "-o",
                                       folder_.stand_in(), folder_.path + "/simt/runtime/stand_in.cpp"}));
  for (const std::string& file : settings.files) {
    objects_.push_back(fmt::format("{}/{}.o", folder_.path, objects_.size()));
    // The host's line numbers are for the linker's messages.
    std::vector<std::string> arguments{"-c",
                                       "-O3",

                                       "-Xcompiler=-g1",

                                       "-o",
                                       objects_.back(),
                                       file.starts_with('-') ? "./" + file : file};
    for (const std::string& include : settings.include_folders)
      arguments.insert(arguments.end(), {"-I", include});
    for (const std::string& definition : settings.definitions)
      arguments.insert(arguments.end(), {"-D", definition});
    const Exit exit = ChildProcess(nvcc_.command(arguments)).wait(progress_);
    if (!exit.ok()) throw InputError("the program does not compile:\n" + compiler_errors(exit));
  }
  const Exit exit = stand_in.wait(progress_);
  if (!exit.ok()) throw Error("this nvcc cannot compile the stand-in runtime: " + exit.output);
}

Exit ProgramBuilder::link(const std::string& output, const std::vector<std::string>& libraries) const {
  // -Bsymbolic keeps the program's own names from meeting those of the process that loads it.
  std::vector<std::string> arguments{"-shared", "--no-device-link", "-Xlinker=-Bsymbolic,--no-undefined",
                                     "-o", output};
  arguments.insert(arguments.end(), objects_.begin(), objects_.end());
  arguments.insert(arguments.end(), libraries.begin(), libraries.end());
  return ChildProcess(nvcc_.command(arguments)).wait(progress_);
}

void ProgramBuilder::link_for_simulator() const {
  // nvcc adds these three along with its own runtime. Before glibc 2.34 they are not part of libc.
  const Exit exit =
      link(folder_.simulated_program(), {"-cudart=none", folder_.stand_in(), "-ldl", "-lpthread", "-lrt"});
  if (!exit.ok()) throw InputError(link_error(exit, "the simulator lacks"));
}

void ProgramBuilder::link_for_gpu() const {
  const Exit exit = link(folder_.real_program(), {});
  if (!exit.ok()) throw InputError(link_error(exit, "only CUDA's runtime is linked, and it lacks"));
}

}  // namespace warpbrot::lab
