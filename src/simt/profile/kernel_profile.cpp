#include "simt/profile/kernel_profile.h"

#include <fmt/format.h>

#include "simt/profile/cause_kinds.h"

namespace warpbrot::simt {
namespace {

LaneUse use_outside_predication(const Op& op, const OpNote& note, const OpCounts& count) {
  const auto active = static_cast<double>(count.active_lanes);
  const auto enabled = static_cast<double>(count.enabled_lanes);
  // Predicates that ptxas brought in itself, as in a remainder, cannot be seen from the PTX. Half is the
  // guess.
  const double under_other_guards = op.has_guard && op.control == Control::none ? enabled : active / 2;
  return {op.cost * static_cast<double>(count.issues),
          (op.cost - note.guarded_cost) * active +
              (note.guarded_cost - note.branch_cost) * under_other_guards +
              note.branch_cost * (note.has_opposite_guard ? active - enabled : enabled),
          op.cost * active};
}

// Every warp that comes to a predicated branch issues both its sides, even one that none of its lanes takes.
LaneUse use_under_predication(const Op& op, const OpNote& note, const OpCounts& count,
                              const OpCounts& at_branch) {
  return {op.cost * static_cast<double>(at_branch.issues),
          (op.cost - note.guarded_cost) * static_cast<double>(at_branch.active_lanes) +
              note.guarded_cost * static_cast<double>(count.enabled_lanes),
          op.cost * static_cast<double>(at_branch.active_lanes)};
}

// One line may have several, as a loop has its first test, its last and those of its unrolled remainder.
struct ForksOfLine {
  std::vector<std::uint32_t> forks;
  double idle_slots = 0;
  double predicated_slots = 0;
  std::optional<WarpTrace> worst;
};

}  // namespace

KernelProfile profile_of(const Program& program, const KernelCounts& counts) {
  KernelProfile profile;
  profile.launches = counts.totals.launches;
  std::map<SourceLine, ForksOfLine> by_line;
  ForksOfLine* predicating = nullptr;
  for (std::uint32_t pc = 0, branch = 0, predicated_until = 0; pc < program.ops.size(); ++pc) {
    const Op& op = program.ops[pc];
    const OpNote& note = program.notes[pc];
    const SourceLine line = source_line_of(program, pc);
    if (pc < predicated_until && predicating != nullptr) {
      const LaneUse use = use_under_predication(op, note, counts.ops[pc], counts.ops[branch]);
      profile.uses.add(line, use);
      predicating->predicated_slots +=
          op.cost * static_cast<double>(counts.ops[branch].active_lanes) - use.enabled_lanes;
      continue;
    }
    profile.uses.add(line, use_outside_predication(op, note, counts.ops[pc]));
    if (op.fork < 0) continue;
    ForksOfLine& forks = by_line[line];
    const ForkCounts& fork = counts.forks[op.fork];
    if (fork.splits > 0) forks.forks.push_back(pc);
    if (note.predicated_until > 0) {
      predicating = &forks;
      branch = pc;
      predicated_until = note.predicated_until;
      continue;
    }
    forks.idle_slots += fork.idle_slots;
    if (fork.worst.idle_slots > (forks.worst ? forks.worst->idle_slots : 0)) forks.worst = fork.worst;
  }

  const CauseKinds kinds(program, counts);
  for (const auto& [line, each] : by_line) {
    if (each.forks.empty()) continue;
    const bool is_predicated = each.idle_slots == 0 || each.predicated_slots > each.idle_slots;
    profile.causes.push_back(
        {line, kinds.of(each.forks), is_predicated, each.idle_slots + each.predicated_slots, each.worst});
  }
  if (counts.totals.padding_slots > 0)
    profile.causes.push_back(
        {source_line_of(program, 0), CauseKind::partial_warp, false, counts.totals.padding_slots, {}});
  std::ranges::stable_sort(profile.causes, std::greater(), &Cause::idle_slots);

  if (counts.totals.missed_barrier > 0) {
    profile.warning = fmt::format(
        "{}: {} had ended before this barrier. A GPU does not wait for it, but what it was to write is "
        "missing.",
        source_line_of(program, static_cast<std::uint32_t>(counts.totals.missed_barrier - 1)).text(),
        place_text(counts.totals.missed_by));
  }
  return profile;
}

}  // namespace warpbrot::simt
