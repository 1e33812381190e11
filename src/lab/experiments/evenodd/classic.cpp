// The evidence that the classic example has no branch: its machine code. PTX would prove nothing, since the
// assembler removes branches and adds them.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "lab/bench/embedded.h"
#include "lab/experiments/evenodd/evenodd.h"
#include "simt/ptx/binary.h"

namespace warpbrot::lab {
namespace {

// The opcodes that the two kernels need from sm_75 to sm_120, by nvdisasm's names.
std::string mnemonic_of(const simt::MachineInstruction& instruction) {
  static const std::map<int, std::string_view> names{
      {0x002, "MOV"},  {0x008, "FSEL"}, {0x00c, "ISETP"}, {0x010, "IADD3"}, {0x012, "LOP3"},
      {0x021, "FADD"}, {0x024, "IMAD"}, {0x025, "IMAD"},  {0x031, "HFMA2"}, {0x035, "HFMA2"},
      {0x045, "I2FP"}, {0x0b9, "ULDC"}, {0x106, "I2F"},   {0x119, "S2R"},   {0x147, "BRA"},
      {0x14d, "EXIT"}, {0x181, "LDG"},  {0x182, "LDC"},   {0x186, "STG"},   {0x1ac, "LDCU"}};
  const auto name = names.find(instruction.opcode);
  return (instruction.has_guard ? "@P " : "") +
         (name != names.end() ? std::string(name->second) : fmt::format("{:#x}", instruction.opcode));
}

// Of a kernel around `function`. Returns the names of its instructions.
std::string count_branches(const Lab& lab, std::string_view function, Row& row) {
  const std::string source = fmt::format(
      "#include \"workloads/classic_parity.h\"\n"
      "extern \"C\" __global__ void classic(float* sum) {{ sum[threadIdx.x] = warpbrot::{}(threadIdx.x, "
      "sum[threadIdx.x]); }}\n",
      function);
  const gpu::Compiled compiled =
      gpu::compile(source, embedded_sources(), lab.device ? lab.device->compute_capability : 90);
  row.set("ptx_branches", std::ranges::count_if(split(compiled.ptx, '\n'), [](std::string_view line) {
            return trimmed(line).starts_with("bra") || line.find(" bra") != std::string_view::npos;
          }));

  std::string names;
  int branches = 0;
  for (const simt::MachineInstruction& instruction :
       simt::machine_code_of(compiled.machine_code, "classic")) {
    if (instruction.ptx_line == 0) continue;
    names += " " + mnemonic_of(instruction);
    branches += instruction.has_guard && instruction.may_leave() ? 1 : 0;
  }
  if (names.empty()) throw GpuError("the machine code of this NVRTC has no line table");
  row.set(column::machine_branches, branches);
  if (branches == 0) row.set(column::predicted, 100.0);
  return wrapped(names.substr(1), fmt::format("{:<17}", row.name()));
}

}  // namespace

void show_classic_code(Lab& lab, Row& with_if, Row& with_arithmetic) {
  try {
    std::string listing = count_branches(lab, "parity_with_if", with_if);
    listing += count_branches(lab, "parity_with_arithmetic", with_arithmetic);
    lab.report.figures.push_back(
        {Figure::Kind::listing,
         "The classic, as machine code (SASS): a branch would be BRA, and FSEL is a select", listing, true});
  } catch (const GpuError& error) {
    lab.report.advise(fmt::format("The compiler's output: {}.", gpu::without_cpu_advice(error)));
  }
}

}  // namespace warpbrot::lab
