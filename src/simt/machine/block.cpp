#include "simt/machine/block.h"

#include <fmt/format.h>
#include <utility>

#include "base/tiling.h"
#include "simt/machine/instructions.h"

namespace warpbrot::simt {
namespace {

// Warps take turns, since one may be waiting for what another is to write.
constexpr std::uint64_t operations_in_a_turn = 20'000;

// Without going round a loop or into a call.
bool leads_to(const Program& program, std::uint32_t from, std::uint32_t to) {
  if (to <= from) return false;
  std::vector<bool> reached(to - from + 1);
  reached[0] = true;
  for (std::uint32_t pc = from; pc < to; ++pc) {
    const Op& op = program.ops[pc];
    const bool branches = op.control == Control::branch;
    for (const std::uint32_t next : {branches ? op.taken : pc + 1, branches ? op.not_taken : pc + 1}) {
      if (reached[pc - from] && next > pc && next <= to) reached[next - from] = true;
    }
  }
  return reached.back();
}

// The compiler may make two of one barrier in the source.
bool same_source(const Program& program, std::uint32_t a, std::uint32_t b) {
  const auto line = [&](std::uint32_t pc) {
    const int location = program.notes[pc].instruction->location;
    return location < 0 ? std::pair(0, 0)
                        : std::pair(program.module->locations[location].file,
                                    program.module->locations[location].line);
  };
  return line(a) == line(b);
}

}  // namespace

BlockRunner::BlockRunner(const Program& program, DeviceMemory& memory, const CountsView& counts,
                         const LaunchShape& shape)
    : grid_(shape.grid), state_{program, memory, counts, shape.block} {
  state_.shared.resize(program.static_shared_bytes + shape.dynamic_shared_bytes);
  state_.last_regions.resize(program.ops.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    state_.specials[slot_of(OfBlock::ntid_x).index + axis].fill(shape.block[axis]);
    state_.specials[slot_of(OfBlock::nctaid_x).index + axis].fill(shape.grid[axis]);
  }
  state_.specials[slot_of(OfBlock::dynamic_shared).index].fill(shape.dynamic_shared_bytes);
  const std::uint32_t threads = shape.block[0] * shape.block[1] * shape.block[2];
  for (std::uint32_t warp = 0; warp < divide_up<std::uint32_t>(threads, warp_size); ++warp)
    warps_.emplace_back(state_, warp);
}

std::string BlockRunner::run(const Dim3& index, std::uint64_t parameters, std::uint64_t step_limit,
                             const Progress& progress) {
  state_.index = index;
  state_.is_at_rim = grid_ == Dim3{1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    state_.specials[slot_of(OfBlock::ctaid_x).index + axis].fill(index[axis]);
    state_.is_at_rim =
        state_.is_at_rim || (grid_[axis] > 1 && (index[axis] == 0 || index[axis] + 1 == grid_[axis]));
  }
  state_.specials[slot_of(OfBlock::parameters).index].fill(parameters);
  for (SimulatedWarp& warp : warps_) warp.start();

  const auto any_is = [&](SimulatedWarp::State state) {
    return std::ranges::count(warps_, state, &SimulatedWarp::state) > 0;
  };
  for (std::uint64_t steps = 0;;) {
    progress.throw_if_cancelled();
    for (SimulatedWarp& warp : warps_) {
      steps += warp.run(std::min(operations_in_a_turn, step_limit));
      if (steps > step_limit && warp.state() == SimulatedWarp::State::running)
        warp.fail_in_first_lane(fmt::format(
            "the block met the step limit of {} instructions: fix the loop, or raise --step-limit",
            step_limit));
    }
    if (any_is(SimulatedWarp::State::running)) continue;
    if (!any_is(SimulatedWarp::State::at_barrier)) return std::exchange(state_.printed, {});
    pass_barrier();
  }
}

// A GPU does not wait for threads that have ended, and many kernels return early. But a thread that went on
// past the barrier, to the code that it guards, was meant to be there.
void BlockRunner::check_absentees(SimulatedWarp& warp, LaneMask arrived, std::uint32_t barrier) {
  const LaneMask absent = warp.existing_lanes() & ~arrived;
  if (absent == 0) return;
  LaneMask passed = warp.state() == SimulatedWarp::State::at_barrier ? warp.lanes_outside_call() : 0;
  if (leads_to(state_.program, barrier, warp.last_store.pc)) passed |= absent & warp.last_store.lanes;
  if (passed != 0) {
    throw Fault("not all threads of the block reach this barrier: this one goes past it", barrier,
                warp.place_of(std::countr_zero(passed)));
  }
  KernelTotals& totals = *state_.counts.totals;
  if (totals.missed_barrier != 0) return;
  totals.missed_barrier = barrier + 1;
  totals.missed_by = warp.place_of(std::countr_zero(absent));
}

void BlockRunner::pass_barrier() {
  const Program& program = state_.program;
  const std::uint32_t barrier =
      std::ranges::find(warps_, SimulatedWarp::State::at_barrier, &SimulatedWarp::state)
          ->arrivals()
          .front()
          .pc;
  int threads = 0;
  int true_threads = 0;
  for (SimulatedWarp& warp : warps_) {
    LaneMask arrived = 0;
    for (const auto [pc, lanes] : warp.arrivals()) {
      if (pc != barrier && !same_source(program, pc, barrier)) {
        throw Fault("not all threads of the block reach this barrier: this one waits at another", barrier,
                    warp.place_of(std::countr_zero(lanes)));
      }
      const Op& op = program.ops[pc];
      arrived |= lanes;
      threads += std::popcount(lanes);
      true_threads +=
          std::popcount(lanes & (op.source_negated ? ~warp.mask(op.from[1]) : warp.mask(op.from[1])));
    }
    check_absentees(warp, arrived, barrier);
  }
  for (SimulatedWarp& warp : warps_) {
    for (const auto [pc, lanes] : warp.arrivals())
      finish_barrier_reduction(warp, program.ops[pc], lanes, true_threads, threads);
    warp.pass_barrier();
  }
}

}  // namespace warpbrot::simt
