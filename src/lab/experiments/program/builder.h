// Builds a user's program with nvcc, as libraries that a hosting process loads.
#pragma once

#include "lab/bench/nvcc.h"
#include "lab/experiments/program/program.h"
#include "simt/runtime/run_folder.h"

namespace warpbrot::lab {

class ProgramBuilder {
 public:
  // Compiles the files. Throws InputError with the compiler's message, and GpuError without nvcc.
  ProgramBuilder(const ProgramSettings& settings, simt::RunFolder folder, int compute_capability,
                 const Progress& progress);

  // Throws InputError that names the first call which the stand-in runtime lacks, with its line.
  void link_for_simulator() const;
  void link_for_gpu() const;

 private:
  [[nodiscard]] Exit link(const std::string& output, const std::vector<std::string>& libraries) const;

  simt::RunFolder folder_;
  Nvcc nvcc_;
  const Progress& progress_;
  std::vector<std::string> objects_;
};

}  // namespace warpbrot::lab
