// What a kernel's counts say: how busy each line kept its lanes, and which branches left them idle.
#pragma once

#include <map>
#include <optional>

#include "simt/machine/source_line.h"

namespace warpbrot::simt {

// Of machine instructions, each counted once for the warp that issued it.
struct LaneUse {
  double instructions = 0;
  double enabled_lanes = 0;  // neither parked by a branch nor predicated off
  double active_lanes = 0;   // not parked

  LaneUse& operator+=(const LaneUse& more) {
    instructions += more.instructions;
    enabled_lanes += more.enabled_lanes;
    active_lanes += more.active_lanes;
    return *this;
  }
  [[nodiscard]] double lanes() const { return enabled_lanes / instructions; }
  [[nodiscard]] double percent() const { return 100 * lanes() / warp_size; }
};

struct LineUses {
  LaneUse total;
  std::map<SourceLine, LaneUse> lines;

  void add(const SourceLine& line, const LaneUse& use) {
    if (use.instructions <= 0) return;
    total += use;
    if (line.line > 0) lines[line] += use;
  }
};

enum class CauseKind { thread_index, data, loop_length, ragged_edge, partial_warp };

// The branches of one line, or the shape of the block.
struct Cause {
  SourceLine line;
  CauseKind kind;
  bool is_predicated;  // the machine code has no branch for it
  double idle_slots;
  std::optional<WarpTrace> worst;
};

struct KernelProfile {
  std::uint64_t launches = 0;
  LineUses uses;
  std::vector<Cause> causes;  // the costliest first
  std::string warning;        // of something that a GPU would let pass
};

KernelProfile profile_of(const Program& program, const KernelCounts& counts);

}  // namespace warpbrot::simt
