#include "lab/bench/nvcc.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <sstream>

#include "base/text.h"
#include "base/text_file.h"
#include "gpu/toolkit.h"
#include "lab/bench/embedded.h"
#include "simt/ptx/binary.h"

namespace warpbrot::lab {
namespace {

std::string find_nvcc() {
  if (const char* const named = std::getenv("WARPBROT_NVCC")) {
    if (access(named, X_OK) != 0)
      throw GpuError(fmt::format("WARPBROT_NVCC names {}, which is no program", in_quotes(named)));
    return named;
  }
  const char* const path = std::getenv("PATH");
  std::string folders = path != nullptr ? path : "";
  for (const std::filesystem::path& root : gpu::toolkit_roots()) folders += ":" + (root / "bin").string();
  for (const std::string_view folder : split(folders, ':')) {
    std::string candidate = std::filesystem::path(folder) / "nvcc";
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  throw GpuError(
      "nvcc was not found: install the CUDA Toolkit, which needs no GPU, or set WARPBROT_NVCC to its path");
}

std::vector<int> known_architectures(const std::string& nvcc) {
  const Exit listed = ChildProcess({nvcc, "--list-gpu-code"}).wait(Progress());
  std::vector<int> known;
  for (const std::string_view line : split(listed.output, '\n')) {
    int number = 0;
    if (line.starts_with("sm_") &&
        std::from_chars(line.data() + 3, line.data() + line.size(), number).ec == std::errc())
      known.push_back(number);
  }
  return known;
}

}  // namespace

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
  return text.empty() ? exit.output + exit.how() : text.substr(1);
}

Nvcc::Nvcc(std::string folder, int compute_capability)
    : program_(find_nvcc()),
      folder_(std::move(folder)),
      compute_capability_(gpu::architecture_for(compute_capability, known_architectures(program_))) {
  write_embedded_sources(folder_);
}

std::vector<std::string> Nvcc::command(const std::vector<std::string>& arguments) const {
  // The simulator reads the PTX, and the lines of the machine code.
  std::vector<std::string> words{"env",
                                 "LC_ALL=C",
                                 "TMPDIR=" + folder_,
                                 program_,
                                 fmt::format("-arch=sm_{}", compute_capability_),
                                 "-lineinfo",
                                 "-Xfatbin=-compress=false",
                                 "-Xcompiler=-fPIC"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

gpu::Compiled Nvcc::compile(const std::string& source, const std::vector<std::string>& include_folders,
                            const Progress& progress) const {
  const std::string input = folder_ + "/source.cu";
  const std::string output = folder_ + "/source.fatbin";
  write_source(input, source);
  // Without contraction, every form of one function rounds alike.
  std::vector<std::string> arguments{"-fatbin", "-std=c++20", "--fmad=false", "--expt-relaxed-constexpr",
                                     "-I",      folder_,      "-o",           output,
                                     input};
  for (const std::string& include : include_folders) arguments.insert(arguments.end(), {"-I", include});
  const Exit exit = ChildProcess(command(arguments)).wait(progress);
  if (!exit.ok()) throw InputError(compiler_errors(exit));
  std::ostringstream bytes;
  bytes << open_input(output).rdbuf();
  const simt::DeviceCode code = simt::device_code_at(bytes.view().data());
  return {std::string(code.cubin), std::string(code.ptx), compute_capability_};
}

}  // namespace warpbrot::lab
