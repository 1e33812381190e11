#include "lab/experiments/program/records.h"

#include <fstream>
#include <sstream>

namespace warpbrot::lab {
namespace {

struct GpuRecord {
  std::uint64_t launches = 0;
  double ns = 0;
  std::map<std::size_t, simt::LaneUse> instructions;
};

// By mangled name.
std::map<std::string, GpuRecord> read_gpu_records(const simt::RunFolder& folder) {
  std::map<std::string, GpuRecord> records;
  std::string name;
  std::ifstream times(folder.times());
  for (double ns = 0; times >> name >> ns;) {
    ++records[name].launches;
    records[name].ns += ns;
  }
  std::ifstream counters(folder.counters());
  std::size_t offset = 0;
  for (simt::LaneUse use;
       counters >> name >> offset >> use.instructions >> use.active_lanes >> use.enabled_lanes;)
    records[name].instructions[offset / simt::MachineInstruction::bytes] += use;
  return records;
}

// Through the PTX, so that both columns give an instruction to the same line.
simt::LineUses by_line(const GpuRecord& record, const simt::Program& program,
                       std::span<const simt::MachineInstruction> machine_code) {
  std::map<int, std::uint32_t> op_at;
  for (std::uint32_t pc = 0; pc < program.notes.size(); ++pc) {
    if (program.notes[pc].instruction != nullptr) op_at[program.notes[pc].instruction->line] = pc;
  }
  simt::LineUses uses;
  for (const auto& [index, use] : record.instructions) {
    const auto op = op_at.find(index < machine_code.size() ? machine_code[index].ptx_line : 0);
    uses.add(op != op_at.end() ? simt::source_line_of(program, op->second) : simt::SourceLine(), use);
  }
  return uses;
}

}  // namespace

std::string bytes_of_record(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<ProfiledKernel> read_records(const simt::RunFolder& folder, const std::string& library) {
  auto on_gpu = read_gpu_records(folder);
  const std::string file = bytes_of_record(library);
  std::vector<ProfiledKernel> kernels;
  for (const simt::DeviceCode& code : simt::device_code_in(file)) {
    const simt::ptx::Module module = simt::ptx::parse(code.ptx);
    for (std::size_t i = 0; i < module.functions.size(); ++i) {
      const simt::ptx::Function& function = module.functions[i];
      if (!function.is_kernel) continue;
      std::string counts = bytes_of_record(folder.counts(code, i));
      const auto record = on_gpu.extract(function.name);
      if (counts.empty() && !record) continue;
      const auto machine_code = simt::machine_code_of(code.cubin, function.name);
      const simt::Program program =
          simt::link(module, function, machine_code, [](const std::string&) { return 0; });
      ProfiledKernel kernel{simt::kernel_name_of(function.name)};
      simt::KernelProfile profile =
          simt::profile_of(program, simt::KernelCounts(program, std::as_writable_bytes(std::span(counts))));
      kernel.launches = profile.launches;
      if (profile.uses.total.instructions > 0) kernel.simulated = std::move(profile);
      if (record && record.mapped().launches > 0) {
        kernel.launches = record.mapped().launches;
        kernel.ms = record.mapped().ns / 1e6;
      }
      if (record && !record.mapped().instructions.empty())
        kernel.counted = by_line(record.mapped(), program, machine_code);
      if (kernel.launches > 0) kernels.push_back(std::move(kernel));
    }
  }
  return kernels;
}

}  // namespace warpbrot::lab
