#include "simt/machine/costs.h"

#include <map>

namespace warpbrot::simt {
namespace {

// What ptxas made of one line of PTX.
struct Translation {
  int instructions = 0;
  int guarded = 0;
  int branches = 0;
  int line_after_branch = 0;
  bool jumps_back = false;
  std::map<int, int> by_opcode;
  int ops = 0;  // inline assembly can have several on a line
};

bool expands(const ptx::Instruction& instruction) {
  const std::string& name = instruction.opcode;
  const bool is_long_integer = ptx::bytes_of(instruction.type()) == 8 && !ptx::is_float(instruction.type());
  return name == "div" || name == "rem" || name == "sqrt" || name == "rcp" || name == "rsqrt" ||
         name == "call" || name == "mov" || name == "selp" ||
         (is_long_integer && name != "ld" && name != "st");
}

// ptxas unrolls loops and duplicates tails, and a warp runs only one of the copies at a time. They show as
// the same opcode several times over on a line that needs it once.
float copies_of(const Program& program, std::size_t first, std::size_t end,
                std::map<int, Translation>& lines) {
  std::vector<int> repeats;
  for (std::size_t i = first; i < end; ++i) {
    const ptx::Instruction* instruction = program.notes[i].instruction;
    if (instruction == nullptr || expands(*instruction)) continue;
    const Translation& made = lines[instruction->line];
    int most = 0;
    for (const auto& [opcode, count] : made.by_opcode) most = std::max(most, count);
    if (most > 0 && made.ops == 1) repeats.push_back(most);
  }
  std::ranges::sort(repeats);
  return repeats.empty() ? 1.0F : static_cast<float>(repeats[repeats.size() > 2 ? repeats.size() / 2 : 0]);
}

// The PTX line of the first work that a jump to `pc` leads to.
int line_reached(const Program& program, std::uint32_t pc) {
  for (int jumps = 0; pc != function_end && jumps < 8; ++jumps) {
    const Op& op = program.ops[pc];
    if (op.control != Control::branch || op.has_guard) return program.notes[pc].instruction->line;
    pc = op.taken;
  }
  return 0;
}

// ptxas may put either side next, and branch to the other.
bool falls_into_taken_side(const Program& program, const Op& op, int line_after) {
  const auto start = [&](std::uint32_t pc) {
    const int line = line_reached(program, pc);
    return line <= line_after ? line : 0;
  };
  const bool closes_loop = op.taken != function_end && program.ops[op.taken].control == Control::branch &&
                           program.ops[op.taken].taken < op.taken;
  return !closes_loop && start(op.taken) > start(op.not_taken);
}

// Whether going on at `next` leads back to the branch at `pc`, or before it, with no further choice.
bool loops_back(const Program& program, std::uint32_t next, std::size_t pc) {
  while (next > pc && next < program.ops.size()) {
    const Op& op = program.ops[next];
    if (op.control == Control::none) {
      ++next;
    } else if (op.control == Control::branch && !op.has_guard && op.taken > next) {
      next = op.taken;
    } else {
      return op.control == Control::branch && !op.has_guard && op.taken <= pc;
    }
  }
  return next <= pc;
}

// Where the sides of the branch at `pc` meet, if no real branch, loop, call or barrier lies between, and
// nothing else jumps in. Otherwise 0.
std::uint32_t predicated_end(const Program& program, std::uint32_t pc,
                             const std::vector<std::uint32_t>& earliest_jump_to) {
  std::uint32_t end = pc + 1;
  for (std::uint32_t i = pc; i < end; ++i) {
    const Op& op = program.ops[i];
    if (i > pc && earliest_jump_to[i] < pc) return 0;
    if (op.control == Control::none) continue;
    if (op.control != Control::branch || program.notes[i].branch_cost > 0 || op.taken <= i) return 0;
    end = std::max({end, op.taken, op.has_guard ? op.not_taken : 0});
    if (end == function_end) return 0;
  }
  return end;
}

void mark_predicated(Program& program) {
  std::vector<std::uint32_t> earliest_jump_to(program.ops.size(), function_end);
  for (auto pc = static_cast<std::uint32_t>(program.ops.size()); pc-- > 0;) {
    const Op& op = program.ops[pc];
    if (op.control != Control::branch) continue;
    for (const std::uint32_t target : {op.taken, op.not_taken}) {
      if (target != function_end) earliest_jump_to[target] = pc;
    }
  }
  for (std::uint32_t pc = 0; pc < program.ops.size(); ++pc) {
    if (program.ops[pc].control == Control::branch && program.ops[pc].has_guard)
      program.notes[pc].predicated_until = predicated_end(program, pc, earliest_jump_to);
  }
}

void weigh_plainly(Program& program) {
  for (std::size_t i = 0; i < program.ops.size(); ++i) {
    const ptx::Instruction* instruction = program.notes[i].instruction;
    if (instruction == nullptr || instruction->opcode == "mov" || instruction->opcode == "cvta" ||
        instruction->has("param"))
      continue;
    Op& op = program.ops[i];
    op.cost = 1;
    program.notes[i].guarded_cost = op.has_guard ? 1 : 0;
    program.notes[i].branch_cost = op.has_guard && op.control == Control::branch ? 1 : 0;
  }
}

}  // namespace

void weigh(Program& program, std::span<const MachineInstruction> machine_code) {
  program.has_machine_costs = !machine_code.empty();
  if (machine_code.empty()) return weigh_plainly(program);

  std::map<int, Translation> lines;
  for (std::size_t i = 0; i < machine_code.size(); ++i) {
    const MachineInstruction& instruction = machine_code[i];
    Translation& made = lines[instruction.ptx_line];
    ++made.instructions;
    ++made.by_opcode[instruction.opcode];
    made.guarded += instruction.has_guard ? 1 : 0;
    if (!instruction.has_guard || !instruction.may_leave()) continue;
    ++made.branches;
    made.jumps_back = instruction.jumps_back;
    if (i + 1 < machine_code.size()) made.line_after_branch = machine_code[i + 1].ptx_line;
  }
  for (const OpNote& note : program.notes) {
    if (note.instruction != nullptr) ++lines[note.instruction->line].ops;
  }

  for (std::size_t first = 0, end = 0; first < program.ops.size(); first = end) {
    while (end < program.ops.size() && program.notes[end].block == program.notes[first].block) ++end;
    const float copies = copies_of(program, first, end, lines);
    for (std::size_t i = first; i < end; ++i) {
      Op& op = program.ops[i];
      OpNote& note = program.notes[i];
      if (note.instruction == nullptr) continue;
      const Translation& made = lines[note.instruction->line];
      const float share = 1 / (copies * static_cast<float>(made.ops));
      op.cost = share * static_cast<float>(made.instructions);
      note.guarded_cost = share * static_cast<float>(made.guarded);
      if (op.control != Control::branch || !op.has_guard) continue;
      note.branch_cost = share * static_cast<float>(made.branches);
      // A machine branch that closes a loop is for the lanes that stay, whichever way the PTX has it.
      const bool taken_stays = loops_back(program, op.taken, i);
      note.has_opposite_guard = made.jumps_back && taken_stays != loops_back(program, op.not_taken, i)
                                    ? !taken_stays
                                    : falls_into_taken_side(program, op, made.line_after_branch);
    }
  }
  mark_predicated(program);
}

}  // namespace warpbrot::simt
