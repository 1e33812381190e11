#include "simt/profile/cause_kinds.h"

#include <utility>

namespace warpbrot::simt {
namespace {

enum Origin : unsigned {
  from_thread = 1,
  from_block = 2,
  from_data = 4,  // read from an address that differs between lanes
  from_caller = 8,
};

// A test of the thread's index parts a warp in few ways: `tid < k` in 31, and `tid % k` in fewer.
constexpr int most_regular_patterns = 40;
// With less to go on, as for a function's argument.
constexpr int most_patterns_of_an_index = 6;

}  // namespace

CauseKinds::CauseKinds(const Program& program, const KernelCounts& counts)
    : program_(program), counts_(counts), origins_(program.ops.size()) {
  for (std::size_t i = 0; i < program.routines.size(); ++i) {
    const bool is_last = i + 1 == program.routines.size();
    trace_origins(program.routines[i].entry, is_last ? program.ops.size() : program.routines[i + 1].entry,
                  program.routines[i].registers);
  }
}

// PTX seldom gives a register a second use, so the order of the operations can be ignored.
void CauseKinds::trace_origins(std::uint32_t first, std::uint32_t end, std::uint32_t registers) {
  std::vector<unsigned> of_register(registers);
  const auto origin_of = [&](Slot slot) -> unsigned {
    if (slot.bank == Slot::registers) return of_register[slot.index];
    if (slot.bank == Slot::of_thread) return slot == slot_of(OfThread::frame) ? from_caller : from_thread;
    const bool is_block_index =
        slot.bank == Slot::of_block && slot.index - slot_of(OfBlock::ctaid_x).index < 3;
    return is_block_index ? unsigned{from_block} : 0;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::uint32_t pc = first; pc < end; ++pc) {
      const Op& op = program_.ops[pc];
      unsigned origin = origin_of(op.guard);
      for (const Slot slot : op.from) origin |= origin_of(slot);
      const OpNote& note = program_.notes[pc];
      if (note.reads_memory && ((origin & from_thread) != 0 || note.instruction->opcode == "atom"))
        origin |= from_data | from_thread;
      origins_[pc] = origin;
      for (const Slot slot : op.to) {
        if (slot.bank != Slot::registers || (origin & ~of_register[slot.index]) == 0) continue;
        of_register[slot.index] |= origin;
        changed = true;
      }
    }
  }
}

CauseKind CauseKinds::of(std::span<const std::uint32_t> forks) const {
  unsigned origin = 0;
  bool leaves_loop = false;
  bool only_at_rim = true;
  int patterns = 0;
  for (const std::uint32_t pc : forks) {
    const ForkCounts& fork = counts_.forks[program_.ops[pc].fork];
    origin |= origins_[pc];
    leaves_loop = leaves_loop || program_.notes[pc].leaves_loop;
    only_at_rim = only_at_rim && fork.splits_within == 0;
    int own = 0;
    for (const std::uint64_t word : fork.patterns) own += std::popcount(word);
    patterns = std::max(patterns, own);
  }
  const bool by_data =
      (origin & from_data) != 0 ||
      patterns > ((origin & from_caller) != 0 ? most_patterns_of_an_index : most_regular_patterns);
  if (only_at_rim && !by_data && (origin & from_block) != 0 && patterns <= most_patterns_of_an_index)
    return CauseKind::ragged_edge;
  if (leaves_loop) return CauseKind::loop_length;
  return by_data ? CauseKind::data : CauseKind::thread_index;
}

}  // namespace warpbrot::simt
