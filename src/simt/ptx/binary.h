// What nvcc puts into a program for each source file: its PTX, and the machine code that ptxas made of that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot::simt {

// Views into a fat binary. Either may be empty.
struct DeviceCode {
  std::string_view ptx;
  std::string_view cubin;
};

// Both see only code that was compiled with `-Xfatbin -compress=false`, and throw Error for what they cannot
// read.
DeviceCode device_code_at(const void* fat_binary);
std::vector<DeviceCode> device_code_in(std::string_view elf_file);

// The same for any two copies of one PTX text.
std::string fingerprint_of(std::string_view ptx);

struct MachineInstruction {
  static constexpr int bytes = 16;  // since Volta

  int ptx_line = 0;  // 0 in padding, and in ptxas's own subroutines, such as the slow path of a division
  int opcode = 0;
  bool has_guard = false;
  bool jumps_back = false;

  [[nodiscard]] bool may_leave() const {
    constexpr int branch = 0x147, indexed_branch = 0x149, exit = 0x14d, ret = 0x150;
    return opcode == branch || opcode == indexed_branch || opcode == exit || opcode == ret;
  }
};

// A kernel's instructions, with those of the functions that it calls. Empty unless the cubin has it, with
// line information.
std::vector<MachineInstruction> machine_code_of(std::string_view cubin, std::string_view kernel);

}  // namespace warpbrot::simt
