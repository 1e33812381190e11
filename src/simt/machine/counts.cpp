#include "simt/machine/counts.h"

namespace warpbrot::simt {

KernelCounts::KernelCounts(const Program& program, std::span<std::byte> memory)
    : ops(program.ops.size()), forks(program.forks) {
  const std::size_t each = CountsView::bytes_for(program);
  for (; memory.size() >= each; memory = memory.subspan(each)) {
    const CountsView part(program, memory.data());
    totals.launches += part.totals->launches;
    totals.widest_block = std::max(totals.widest_block, part.totals->widest_block);
    totals.padding_slots += part.totals->padding_slots;
    if (part.totals->missed_barrier != 0) {
      totals.missed_barrier = part.totals->missed_barrier;
      totals.missed_by = part.totals->missed_by;
    }
    for (std::size_t i = 0; i < ops.size(); ++i) {
      ops[i].issues += part.ops[i].issues;
      ops[i].active_lanes += part.ops[i].active_lanes;
      ops[i].enabled_lanes += part.ops[i].enabled_lanes;
    }
    for (std::size_t i = 0; i < forks.size(); ++i) {
      ForkCounts& sum = forks[i];
      const ForkCounts& more = part.forks[i];
      sum.splits += more.splits;
      sum.splits_within += more.splits_within;
      sum.idle_slots += more.idle_slots;
      for (std::size_t word = 0; word < sum.patterns.size(); ++word)
        sum.patterns[word] |= more.patterns[word];
      // A tie goes to the earlier block, whichever worker ran it.
      const auto order = [](const WarpTrace& trace) {
        return std::tuple(-trace.idle_slots, trace.block[2], trace.block[1], trace.block[0]);
      };
      if (order(more.worst) < order(sum.worst)) sum.worst = more.worst;
    }
  }
}

}  // namespace warpbrot::simt
