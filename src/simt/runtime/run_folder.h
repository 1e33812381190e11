// The files through which a profiled program, in a process of its own, tells what it did.
#pragma once

#include <string>

#include "simt/ptx/binary.h"

namespace warpbrot::simt {

struct RunFolder {
  std::string path;

  // The user's program as a shared library, linked with the stand-in runtime or with CUDA's.
  [[nodiscard]] std::string simulated_program() const { return path + "/simulated.so"; }
  [[nodiscard]] std::string real_program() const { return path + "/real.so"; }
  [[nodiscard]] std::string stand_in() const { return path + "/stand_in.so"; }

  // The workers' CountsViews, one after another.
  [[nodiscard]] std::string counts(const DeviceCode& code, std::size_t function) const {
    return path + "/" + fingerprint_of(code.ptx) + "-" + std::to_string(function);
  }
  // One line each, on why the simulator stopped the program or CUPTI refused.
  [[nodiscard]] std::string fault() const { return path + "/fault"; }
  [[nodiscard]] std::string denial() const { return path + "/denial"; }
  // Lines of "KERNEL NANOSECONDS", one for each launch.
  [[nodiscard]] std::string times() const { return path + "/times"; }
  // Lines of "KERNEL OFFSET ISSUES LANES ENABLED_LANES", one for each machine instruction.
  [[nodiscard]] std::string counters() const { return path + "/counters"; }
};

}  // namespace warpbrot::simt
