// A GPU runs machine code, not PTX: one `rem` is many instructions, many a `mov` is none, and a short branch
// becomes predicates. This lays what ptxas did over a program.
#pragma once

#include "simt/machine/program.h"

namespace warpbrot::simt {

// Sets each operation's cost, and marks the predicated branches. Without machine code, each instruction that
// does real work costs 1 and every branch is taken to be real.
void weigh(Program& program, std::span<const MachineInstruction> machine_code);

}  // namespace warpbrot::simt
