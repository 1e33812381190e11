#include "simt/machine/simulated_warp.h"

#include <fmt/format.h>
#include <utility>

#include <cstring>

namespace warpbrot::simt {
namespace {

constexpr std::size_t deepest_call = 4096;
constexpr std::uint64_t most_local_bytes = 512 << 10;  // CUDA's own limit for a thread
constexpr std::size_t most_stretches = 4096;
// A loop that has polled memory so often lets the other lanes run, in case one of them holds its lock.
constexpr int polls_before_yielding = 64;

}  // namespace

SimulatedWarp::SimulatedWarp(BlockState& state, std::uint32_t number) : block(state), number_(number) {
  const auto [width, height, depth] = block.shape;
  const std::uint32_t threads =
      std::min<std::uint32_t>(warp_size, width * height * depth - number * warp_size);
  existing_ = static_cast<LaneMask>((std::uint64_t{1} << threads) - 1);
  banks_ = {nullptr, const_cast<Lanes*>(block.program.constants.data()), specials_.data(),
            block.specials.data()};
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t thread = number * warp_size + lane;
    const LaneMask own = 1U << lane;
    const LaneMask below = own - 1;
    std::size_t which = 0;  // in the order of OfThread
    for (const std::uint32_t value : {thread % width, thread / width % height, thread / width / height, lane,
                                      number, own, below, below | own, ~(below | own), ~below})
      specials_[which++][lane] = value;
  }
}

ThreadPlace SimulatedWarp::place_of(int lane) const {
  const auto tid = [&](std::size_t axis) { return static_cast<std::uint32_t>(specials_[axis][lane]); };
  return {block.index, {tid(0), tid(1), tid(2)}};
}

void SimulatedWarp::start() {
  state_ = State::running;
  pc_ = 0;
  active_ = existing_;
  exited_ = 0;
  next_waiting_pc_ = function_end;
  clock_ = 0;
  last_store = {};
  waiting_.clear();
  blames_.clear();
  stretches_.clear();
  frames_ = {{&block.program.routines.front(), 0, 0, 0, 0}};
  enter(frames_.back());
  trace();
}

void SimulatedWarp::enter(const Frame& frame) {
  if (registers_.size() < frame.register_base + frame.routine->registers)
    registers_.resize(frame.register_base + frame.routine->registers);
  banks_[Slot::registers] = registers_.data() + frame.register_base;
  (*this)[slot_of(OfThread::frame)].fill(frame.local_base);
  const std::uint64_t top = frame.local_base + frame.routine->local_bytes;
  if (top > most_local_bytes || frames_.size() > deepest_call)
    fail_in_first_lane(fmt::format("the stack overflowed, {} calls deep", frames_.size() - 1));
  if (stacks_[0].size() >= top) return;
  for (std::vector<std::byte>& stack : stacks_) stack.resize(top);
}

std::uint64_t SimulatedWarp::run(std::uint64_t most) {
  const Op* const ops = block.program.ops.data();
  OpCounts* const counts = block.counts.ops.data();
  LaneMask counted = 0;
  int lanes = 0;
  std::uint64_t done = 0;
  for (; done < most && state_ == State::running; ++done) {
    if (pc_ >= next_waiting_pc_) {
      choose_lanes();
      continue;
    }
    const Op& op = ops[pc_];
    if (counted != active_) lanes = std::popcount(counted = active_);
    const LaneMask enabled =
        !op.has_guard ? active_ : active_ & (op.guard_negated ? ~mask(op.guard) : mask(op.guard));
    OpCounts& count = counts[pc_];
    ++count.issues;
    count.active_lanes += lanes;
    count.enabled_lanes += enabled == active_ ? lanes : enabled == 0 ? 0 : std::popcount(enabled);
    clock_ += op.cost;
    if (op.control != Control::none) {
      control(op, enabled);
      continue;
    }
    if (enabled != 0) op.run(*this, op, enabled);
    ++pc_;
  }
  // So that pc() is an operation, for whoever stops the kernel now.
  while (state_ == State::running && pc_ >= next_waiting_pc_) choose_lanes();
  return done;
}

void SimulatedWarp::control(const Op& op, LaneMask enabled) {
  switch (op.control) {
    case Control::exit:
      exited_ |= enabled;
      [[fallthrough]];
    case Control::branch:
      return branch(op, enabled);
    case Control::indexed_branch:
      return branch_by_index(op, enabled);
    case Control::call:
      return call(op, enabled);
    default:
      ++pc_;
      if (enabled == 0) return;
      if (enabled != active_) part(op, pc_, active_ & ~enabled);
      choose_lanes(Hold::barrier);
  }
}

void SimulatedWarp::branch(const Op& op, LaneMask taken) {
  if (taken != 0 && taken != active_) {
    const bool taken_waits = op.taken > op.not_taken;
    part(op, std::max(op.taken, op.not_taken), taken_waits ? taken : active_ & ~taken);
    pc_ = std::min(op.taken, op.not_taken);
    return trace();
  }
  const std::uint32_t from = std::exchange(pc_, taken != 0 ? op.taken : op.not_taken);
  if (pc_ > from || !std::exchange(has_polled, false) || ++polling_trips_ < polls_before_yielding) return;
  polling_trips_ = 0;
  const bool others_can_run = next_waiting_pc_ != function_end;
  release(Hold::spinning);
  if (others_can_run) choose_lanes(Hold::spinning);
}

void SimulatedWarp::branch_by_index(const Op& op, LaneMask enabled) {
  const std::vector<std::uint32_t>& table = block.program.tables[op.taken];
  std::map<std::uint32_t, LaneMask> sides;
  for_each_lane(active_, [&](int lane) {
    const auto index = static_cast<std::uint32_t>((*this)[op.from[0]][lane]);
    const bool jumps = (enabled >> lane & 1) != 0;
    if (jumps && index >= table.size()) fail(lane, "a switch has no such case");
    sides[jumps ? table[index] : op.not_taken] |= 1U << lane;
  });
  for (auto side = std::next(sides.begin()); side != sides.end(); ++side) part(op, side->first, side->second);
  pc_ = sides.begin()->first;
  trace();
}

void SimulatedWarp::call(const Op& op, LaneMask enabled) {
  if (enabled == 0) {
    ++pc_;
    return;
  }
  const Lanes& addresses = (*this)[op.from[0]];
  const std::uint64_t address = addresses[std::countr_zero(enabled)];
  LaneMask others = 0;
  for_each_lane(enabled,
                [&](int lane) { others |= static_cast<LaneMask>(addresses[lane] != address) << lane; });
  if (enabled != active_) part(op, pc_ + 1, active_ & ~enabled);
  if (others != 0) part(op, pc_, others);  // they make the call again

  const auto callee = block.program.routine_at.find(address);
  if (callee == block.program.routine_at.end() || callee->second == 0)
    fail_in_first_lane(
        "a call through a pointer that is to no function of this file, as with an object that the host made");
  const Routine& routine = block.program.routines[callee->second];
  const Frame caller = frames_.back();
  const std::uint64_t local_base = (caller.local_base + caller.routine->local_bytes + 63) / 64 * 64;
  frames_.push_back(
      {&routine, caller.register_base + caller.routine->registers, local_base, waiting_.size(), pc_});
  enter(frames_.back());
  const std::vector<Extent>& arguments = block.program.calls[op.taken].arguments;
  for (std::size_t i = 0; i < std::min(arguments.size(), routine.parameters.size()); ++i) {
    for_each_lane(active_, [&](int lane) {
      std::memcpy(in_frame(routine.parameters[i], lane),
                  &stacks_[lane][caller.local_base + arguments[i].offset],
                  std::min(arguments[i].bytes, routine.parameters[i].bytes));
    });
  }
  pc_ = routine.entry;
  next_waiting_pc_ = function_end;
  trace();
}

// All the lanes that entered it are here.
void SimulatedWarp::leave_function() {
  if (frames_.size() == 1) return finish();
  const Frame callee = frames_.back();
  frames_.pop_back();
  enter(frames_.back());
  const std::vector<Extent>& results = block.program.calls[block.program.ops[callee.call_pc].taken].results;
  for (std::size_t i = 0; i < std::min(results.size(), callee.routine->results.size()); ++i) {
    const Extent& given = callee.routine->results[i];
    for_each_lane(active_, [&](int lane) {
      std::memcpy(in_frame(results[i], lane), &stacks_[lane][callee.local_base + given.offset],
                  std::min(results[i].bytes, given.bytes));
    });
  }
  if ((active_ & exited_) != 0) waiting_.push_back({function_end, active_ & exited_, no_fork, clock_});
  active_ &= ~exited_;
  pc_ = callee.call_pc + 1;
  next_waiting_pc_ = 0;  // so that the lanes are chosen again
}

void SimulatedWarp::part(const Op& op, std::uint32_t pc, LaneMask lanes) {
  ForkCounts& fork = block.counts.forks[op.fork];
  ++fork.splits;
  const LaneMask cuts = (lanes ^ (lanes >> 1)) & active_ & (active_ >> 1);
  const auto rows = static_cast<int>((warp_size + block.shape[0] - 1) / block.shape[0]);
  fork.splits_within += block.is_at_rim && std::popcount(cuts) < 2 * rows + (rows > 1 ? 2 : 0) ? 0 : 1;
  const std::uint32_t hash = lanes * 2654435761U >> 24;
  fork.patterns[hash / 64] |= std::uint64_t{1} << hash % 64;

  blame_of(op.fork);
  waiting_.push_back({pc, lanes, op.fork, clock_});
  active_ &= ~lanes;
  next_waiting_pc_ = std::min(next_waiting_pc_, pc);
}

// The active lanes wait too, and then those at the lowest address run.
void SimulatedWarp::choose_lanes(Hold hold) {
  const std::size_t first = frames_.back().first_waiting;
  const bool is_alone = waiting_.size() == first;
  if (active_ != 0) waiting_.push_back({pc_, active_, no_fork, clock_, hold});
  if (is_alone && hold == Hold::barrier) {
    active_ = 0;
    state_ = State::at_barrier;
    return;
  }
  const auto held = [&](Hold why) {
    return std::any_of(waiting_.begin() + first, waiting_.end(),
                       [why](const Waiting& each) { return each.hold == why; });
  };
  const auto lowest = [&] {
    std::uint32_t pc = function_end;
    for (std::size_t i = first; i < waiting_.size(); ++i) {
      if (waiting_[i].hold == Hold::none) pc = std::min(pc, waiting_[i].pc);
    }
    return pc;
  };
  active_ = 0;
  if (lowest() == function_end) release(Hold::spinning);
  pc_ = lowest();
  if (pc_ == function_end && held(Hold::barrier)) {
    state_ = State::at_barrier;
    return;
  }

  int fork = no_fork;
  std::size_t kept = first;
  for (std::size_t i = first; i < waiting_.size(); ++i) {
    const Waiting each = waiting_[i];
    if (each.pc != pc_ || each.hold != Hold::none) {
      waiting_[kept++] = each;
      continue;
    }
    active_ |= each.lanes;
    if (each.fork == no_fork) continue;
    fork = each.fork;
    Blame& blame = blame_of(fork);
    blame.idle_slots += (clock_ - each.since) * std::popcount(each.lanes);
    blame.last_stretch = stretches_.size();
  }
  waiting_.resize(kept);
  // Lanes that have just stopped wait for the same reason that these did.
  for (std::size_t i = first; i < kept; ++i) {
    if (waiting_[i].fork == no_fork) waiting_[i].fork = fork;
  }
  next_waiting_pc_ = lowest();
  if (pc_ == function_end) return leave_function();
  trace();
}

void SimulatedWarp::release(Hold hold) {
  for (std::size_t i = frames_.back().first_waiting; i < waiting_.size(); ++i) {
    if (waiting_[i].hold != hold) continue;
    waiting_[i].hold = Hold::none;
    next_waiting_pc_ = 0;
  }
}

std::vector<SimulatedWarp::Arrival> SimulatedWarp::arrivals() const {
  std::vector<Arrival> found;
  for (const Waiting& each : waiting_) {
    if (each.hold == Hold::barrier) found.push_back({each.pc - 1, each.lanes});
  }
  return found;
}

LaneMask SimulatedWarp::lanes_outside_call() const {
  LaneMask lanes = 0;
  for (std::size_t i = 0; i < frames_.back().first_waiting; ++i) {
    const Waiting& each = waiting_[i];
    const Op* const next = each.pc == function_end ? nullptr : &block.program.ops[each.pc];
    const bool only_returns = next == nullptr || (next->control == Control::branch && !next->has_guard &&
                                                  next->taken == function_end);
    if (!only_returns || i >= frames_[1].first_waiting) lanes |= each.lanes;
  }
  return lanes;
}

void SimulatedWarp::pass_barrier() {
  last_store = {};
  if (state_ != State::at_barrier) return;
  state_ = State::running;
  release(Hold::barrier);
  choose_lanes();
}

void SimulatedWarp::trace() {
  if (!stretches_.empty() && stretches_.back().start == clock_) stretches_.pop_back();
  if (stretches_.size() < most_stretches && (stretches_.empty() || stretches_.back().lanes != active_))
    stretches_.push_back({clock_, active_, pc_});
}

SimulatedWarp::Blame& SimulatedWarp::blame_of(int fork) {
  const auto found = std::ranges::find(blames_, fork, &Blame::fork);
  return found != blames_.end()
             ? *found
             : blames_.emplace_back(Blame{fork, 0, stretches_.size() - 1, stretches_.size()});
}

void SimulatedWarp::finish() {
  state_ = State::finished;
  block.counts.totals->padding_slots += clock_ * std::popcount(~existing_);
  if (stretches_.size() < most_stretches) stretches_.push_back({clock_, 0, 0});
  for (const Blame& blame : blames_) {
    ForkCounts& fork = block.counts.forks[blame.fork];
    fork.idle_slots += blame.idle_slots;
    if (blame.idle_slots <= fork.worst.idle_slots || blame.first_stretch + 2 >= stretches_.size()) continue;
    const std::size_t end =
        std::min({blame.last_stretch + 2, blame.first_stretch + WarpTrace::capacity, stretches_.size()});
    fork.worst = {block.index, number_, blame.idle_slots, end - blame.first_stretch, {}};
    std::copy(stretches_.data() + blame.first_stretch, stretches_.data() + end, fork.worst.stretches.begin());
  }
}

std::byte* SimulatedWarp::locate_slowly(ptx::Space space, std::uint64_t address, std::uint64_t bytes,
                                        int lane, const char* verb) {
  using ptx::Space;
  if (space == Space::generic) {
    // An index that is negative is still meant for the same window.
    constexpr std::uint64_t margin = std::uint64_t{1} << 40;
    space = address - shared_window + margin < 2 * margin  ? Space::shared
            : address - local_window + margin < 2 * margin ? Space::local
                                                           : Space::global;
  }
  std::byte* found = nullptr;
  if (space == Space::shared || space == Space::local) {
    const bool is_shared = space == Space::shared;
    const std::uint64_t size =
        is_shared ? block.shared.size() : frames_.back().local_base + frames_.back().routine->local_bytes;
    const auto offset = static_cast<std::uint32_t>(address);
    if (offset + bytes > size) {
      fail(lane,
           fmt::format("a {} of {} bytes is out of bounds: it is at byte {} of the {} bytes of {} memory",
                       verb, bytes, static_cast<std::int32_t>(offset), size, is_shared ? "shared" : "local"));
    }
    found = (is_shared ? block.shared.data() : stacks_[lane].data()) + offset;
  } else {
    const Region region = block.memory.region_at(address);
    if (!region.holds(address, bytes))
      fail(lane, fmt::format("a {} of {} bytes is out of bounds: {}", verb, bytes,
                             block.memory.describe_miss(address)));
    block.last_regions[pc_] = region;
    found = reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
  }
  if (address % bytes != 0)
    fail(lane, fmt::format("a {0} of {1} bytes is at an address that is no multiple of {1}", verb, bytes));
  return found;
}

}  // namespace warpbrot::simt
