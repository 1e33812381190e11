// The instruction set. Each family of instructions has a file, which picks the handler for one of its own.
#pragma once

#include "simt/machine/program.h"

namespace warpbrot::simt {

// Fills in all but the operands. False if the simulator lacks the instruction.
bool decode(const ptx::Instruction& instruction, Op& op);

// Whether the first operand is written.
bool has_result(const ptx::Instruction& instruction);

// printf, malloc, free and assert. Null for any other function, or for other arguments than theirs.
Handler built_in_function(std::string_view name, const Call& call);

void do_nothing(SimulatedWarp& warp, const Op& op, LaneMask lanes);
void read_clock(SimulatedWarp& warp, const Op& op, LaneMask lanes);
// Throws a Fault that names the instruction.
void refuse(SimulatedWarp& warp, const Op& op, LaneMask lanes);

// Each returns null for an instruction that is not its own. `op` has its types and modifiers already.
Handler integer_handler(const ptx::Instruction& instruction, Op& op);
Handler float_handler(const ptx::Instruction& instruction, Op& op);
Handler comparison_handler(const ptx::Instruction& instruction, Op& op);
Handler conversion_handler(const ptx::Instruction& instruction, Op& op);
Handler memory_handler(const ptx::Instruction& instruction, Op& op);
Handler collective_handler(const ptx::Instruction& instruction, Op& op);

// The index of the first of `names` that is among the instruction's modifiers, or -1.
inline int modifier_among(const ptx::Instruction& instruction,
                          std::initializer_list<std::string_view> names) {
  const auto* const found =
      std::ranges::find_if(names, [&](std::string_view name) { return instruction.has(name); });
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

// Completes a bar.red for the warp's lanes that wait at it.
void finish_barrier_reduction(SimulatedWarp& warp, const Op& op, LaneMask lanes, int true_threads,
                              int threads);

}  // namespace warpbrot::simt
