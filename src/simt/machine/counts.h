// What running a kernel leaves behind for the report. It is plain data in borrowed memory, which may be a
// mapped file, so that a program that crashes has still told all that happened before.
#pragma once

#include <cstddef>
#include <span>

#include "simt/machine/program.h"

namespace warpbrot::simt {

using Dim3 = std::array<std::uint32_t, 3>;

struct OpCounts {
  std::uint64_t issues;
  std::uint64_t active_lanes;
  std::uint64_t enabled_lanes;  // those of them whose guard held
};

// From `start`, in machine instructions, these lanes of a warp ran from this operation on.
struct Stretch {
  double start;
  LaneMask lanes;
  std::uint32_t pc;
};

// Part of one warp's life. The last stretch only marks its end.
struct WarpTrace {
  static constexpr std::size_t capacity = 128;

  Dim3 block;
  std::uint32_t warp;
  double idle_slots;  // that the fork cost this warp
  std::uint64_t size;
  std::array<Stretch, capacity> stretches;
};

struct ForkCounts {
  std::uint64_t splits;
  // Those that were no clean cut through a block at the rim of the grid.
  std::uint64_t splits_within;
  // A bit for the hash of each pattern of lanes, to tell a few regular ones from many.
  std::array<std::uint64_t, 4> patterns;
  double idle_slots;
  WarpTrace worst;
};

struct ThreadPlace {
  Dim3 block;
  Dim3 thread;
};

struct KernelTotals {
  std::uint64_t launches;
  std::uint64_t widest_block;  // in threads
  double padding_slots;        // of lanes that have no thread
  // A thread that had ended before a barrier, which a GPU lets pass. `missed_barrier` is the operation,
  // plus 1.
  std::uint64_t missed_barrier;
  ThreadPlace missed_by;
};

// One worker's. They start as zeros.
struct CountsView {
  KernelTotals* totals;
  std::span<OpCounts> ops;
  std::span<ForkCounts> forks;

  static std::size_t bytes_for(const Program& program) {
    const std::size_t bytes =
        sizeof(KernelTotals) + program.ops.size() * sizeof(OpCounts) + program.forks * sizeof(ForkCounts);
    return (bytes + 127) / 128 * 128;  // no two workers share a cache line
  }

  CountsView(const Program& program, std::byte* memory)
      : totals(reinterpret_cast<KernelTotals*>(memory)),
        ops(reinterpret_cast<OpCounts*>(totals + 1), program.ops.size()),
        forks(reinterpret_cast<ForkCounts*>(ops.data() + ops.size()), program.forks) {}
};

struct KernelCounts {
  KernelTotals totals{};
  std::vector<OpCounts> ops;
  std::vector<ForkCounts> forks;

  // The sum over the workers whose counts lie one after another in `memory`.
  KernelCounts(const Program& program, std::span<std::byte> memory);
};

}  // namespace warpbrot::simt
