#include "lab/experiments/program/nvcc.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "base/text_file.h"
#include "lab/bench/embedded.h"

namespace warpbrot::lab {
namespace {

std::string find_nvcc() {
  if (const char* const named = std::getenv("WARPBROT_NVCC")) {
    if (access(named, X_OK) != 0)
      throw Error(fmt::format("WARPBROT_NVCC names {}, which is no program", in_quotes(named)));
    return named;
  }
  const char* const path = std::getenv("PATH");
  const std::string folders = std::string(path != nullptr ? path : "") + ":/usr/local/cuda/bin";
  for (const std::string_view folder : split(folders, ':')) {
    std::string candidate = std::filesystem::path(folder) / "nvcc";
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  throw Error(
      "nvcc was not found: install the CUDA Toolkit, which needs no GPU, or set WARPBROT_NVCC to its path");
}

// Those that say "error", since warnings may come first.
std::string compiler_errors(const Exit& exit) {
  constexpr int most_lines = 12;
  std::string text;
  int lines = 0;
  for (const std::string_view line : split(exit.output, '\n')) {
    const bool is_error =
        line.find("error") != std::string_view::npos || line.find("fatal") != std::string_view::npos;
    if (is_error && line.find("detected in the compilation") == std::string_view::npos &&
        ++lines <= most_lines)
      text.append("\n").append(line);
  }
  return "the program does not compile:" + (text.empty() ? "\n" + exit.output + exit.how() : text);
}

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

std::string write_stand_in(const std::string& folder) {
  for (const gpu::SourceFile& source : embedded_sources()) {
    if (!std::string_view(source.name).starts_with("simt/")) continue;
    const std::filesystem::path path = std::filesystem::path(folder) / source.name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << source.text;
  }
  return folder + "/simt/runtime/stand_in.cpp";
}

}  // namespace

ProgramBuilder::ProgramBuilder(const ProgramSettings& settings, simt::RunFolder folder,
                               int compute_capability, const Progress& progress)
    : folder_(std::move(folder)), compute_capability_(compute_capability), progress_(progress) {
  for (const std::string& file : settings.files) read_text_file(file);  // for its errors
  nvcc_ = find_nvcc();
  ChildProcess stand_in(command({"-shared", "-cudart=none", "-I", folder_.path, "-o", folder_.stand_in(),
                                 write_stand_in(folder_.path)}));
  for (const std::string& file : settings.files) {
    objects_.push_back(fmt::format("{}/{}.o", folder_.path, objects_.size()));
    // The host's line numbers are for the linker's messages.
    std::vector<std::string> arguments{"-c",
                                       "-O3",
                                       "-lineinfo",
                                       "-Xcompiler=-g1",
                                       "-Xfatbin=-compress=false",
                                       "-o",
                                       objects_.back(),
                                       file.starts_with('-') ? "./" + file : file};
    for (const std::string& include : settings.include_folders)
      arguments.insert(arguments.end(), {"-I", include});
    for (const std::string& definition : settings.definitions)
      arguments.insert(arguments.end(), {"-D", definition});
    const Exit exit = ChildProcess(command(arguments)).wait(progress_);
    if (!exit.ok()) throw InputError(compiler_errors(exit));
  }
  const Exit exit = stand_in.wait(progress_);
  if (!exit.ok()) throw Error("this nvcc cannot compile the stand-in runtime: " + exit.output);
}

// With its temporary files in our folder, so that an interruption leaves none.
std::vector<std::string> ProgramBuilder::command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{"env",
                                 "LC_ALL=C",
                                 "TMPDIR=" + folder_.path,
                                 nvcc_,
                                 fmt::format("-arch=sm_{}", compute_capability_),
                                 "-Xcompiler=-fPIC"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Exit ProgramBuilder::link(const std::string& output, const std::vector<std::string>& libraries) const {
  // -Bsymbolic keeps the program's own names from meeting those of the process that loads it.
  std::vector<std::string> arguments{"-shared", "--no-device-link", "-Xlinker=-Bsymbolic,--no-undefined",
                                     "-o", output};
  arguments.insert(arguments.end(), objects_.begin(), objects_.end());
  arguments.insert(arguments.end(), libraries.begin(), libraries.end());
  return ChildProcess(command(arguments)).wait(progress_);
}

void ProgramBuilder::link_for_simulator() const {
  const Exit exit = link(folder_.simulated_program(), {"-cudart=none", folder_.stand_in()});
  if (!exit.ok()) throw InputError(link_error(exit, "the simulator lacks"));
}

void ProgramBuilder::link_for_gpu() const {
  const Exit exit = link(folder_.real_program(), {});
  if (!exit.ok()) throw InputError(link_error(exit, "only CUDA's runtime is linked, and it lacks"));
}

}  // namespace warpbrot::lab
