// One warp, run an operation at a time in all its active lanes.
//
// When lanes disagree at a branch, those at the lowest address go first and the rest wait. Lanes join again
// whenever they stand at the same address. Each waiting lane is charged to the fork that made it wait.
#pragma once

#include <bit>

#include "base/error.h"
#include "simt/machine/counts.h"
#include "simt/machine/memory.h"

namespace warpbrot::simt {

// What stops a kernel: a bad access, a barrier that cannot work, a failed assert, a missing instruction.
class Fault : public Error {
 public:
  Fault(const std::string& cause, std::uint32_t at, ThreadPlace who, bool lacking = false)
      : Error(cause), pc(at), place(who), is_lacking(lacking) {}

  std::uint32_t pc;
  ThreadPlace place;
  bool is_lacking;  // in the simulator, and no fault of the program's
};

// What the warps of one block share. A worker uses one for block after block.
struct BlockState {
  const Program& program;
  DeviceMemory& memory;
  CountsView counts;
  Dim3 shape;
  Dim3 index = {};
  bool is_at_rim = false;
  std::array<Lanes, static_cast<std::size_t>(OfBlock::count)> specials = {};
  std::vector<std::byte> shared = {};
  std::vector<Region> last_regions = {};  // by operation, which mostly keeps to one
  std::string printed = {};
};

template <typename Visit>
inline __attribute__((always_inline)) void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

class SimulatedWarp {
 public:
  enum class State { running, at_barrier, finished };

  // Warp `number` of the block.
  SimulatedWarp(BlockState& state, std::uint32_t number);
  SimulatedWarp(const SimulatedWarp&) = delete;
  SimulatedWarp& operator=(const SimulatedWarp&) = delete;

  // From the kernel's start, for the block that `block` now is.
  void start();
  // Runs up to about `most` operations, and returns how many. Throws Fault.
  std::uint64_t run(std::uint64_t most);
  [[nodiscard]] State state() const { return state_; }

  // Lanes that wait at a barrier.
  struct Arrival {
    std::uint32_t pc;
    LaneMask lanes;
  };
  [[nodiscard]] std::vector<Arrival> arrivals() const;
  [[nodiscard]] LaneMask existing_lanes() const { return existing_; }
  // Lanes that cannot come to the barrier, since they wait for the function that it is in to return.
  [[nodiscard]] LaneMask lanes_outside_call() const;
  void pass_barrier();
  // The latest store since the last barrier. The handlers set it.
  Arrival last_store = {};

  // For the handlers.
  BlockState& block;
  LaneMask carry = 0;
  bool has_polled = false;  // it read what another lane may be about to write

  [[nodiscard]] Lanes& operator[](Slot slot) const { return banks_[slot.bank][slot.index]; }
  [[nodiscard]] LaneMask mask(Slot slot) const { return static_cast<LaneMask>((*this)[slot][0]); }
  void set_mask(Slot slot, LaneMask lanes, LaneMask value) const {
    (*this)[slot][0] = (mask(slot) & ~lanes) | (value & lanes);
  }
  [[nodiscard]] double clock() const { return clock_; }
  [[nodiscard]] std::uint32_t pc() const { return pc_; }
  [[nodiscard]] ThreadPlace place_of(int lane) const;
  [[noreturn]] void fail(int lane, const std::string& cause) const {
    throw Fault(cause, pc_, place_of(lane));
  }
  [[noreturn]] void fail_in_first_lane(const std::string& cause) const {
    fail(std::countr_zero(active_) % warp_size, cause);
  }

  // Throws Fault unless these bytes exist and are aligned. `verb` is "read" or "write".
  std::byte* locate(ptx::Space space, std::uint64_t address, std::uint64_t bytes, int lane,
                    const char* verb) {
    const bool is_global =
        space == ptx::Space::global || space == ptx::Space::constant || space == ptx::Space::generic;
    if (is_global && block.last_regions[pc_].holds(address, bytes) && (address & (bytes - 1)) == 0)
      return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
    const auto offset = static_cast<std::uint32_t>(address);
    if (space == ptx::Space::shared && offset + bytes <= block.shared.size() && (offset & (bytes - 1)) == 0)
      return &block.shared[offset];
    return locate_slowly(space, address, bytes, lane, verb);
  }
  // Part of the current frame, which the linker has placed within it.
  [[nodiscard]] std::byte* in_frame(const Extent& extent, int lane) {
    return stacks_[lane].data() + frames_.back().local_base + extent.offset;
  }

 private:
  static constexpr int no_fork = -1;
  enum class Hold : std::uint8_t { none, barrier, spinning };

  struct Waiting {
    std::uint32_t pc;
    LaneMask lanes;
    int fork;  // that is to blame
    double since;
    Hold hold = Hold::none;
  };
  struct Frame {
    const Routine* routine;
    std::size_t register_base;
    std::uint64_t local_base;
    std::size_t first_waiting;
    std::uint32_t call_pc;
  };
  struct Blame {
    int fork;
    double idle_slots;
    std::size_t first_stretch;
    std::size_t last_stretch;
  };

  std::byte* locate_slowly(ptx::Space space, std::uint64_t address, std::uint64_t bytes, int lane,
                           const char* verb);
  void control(const Op& op, LaneMask enabled);
  void branch(const Op& op, LaneMask taken);
  void branch_by_index(const Op& op, LaneMask enabled);
  void call(const Op& op, LaneMask enabled);
  void leave_function();
  void enter(const Frame& frame);
  void part(const Op& op, std::uint32_t pc, LaneMask lanes);
  void choose_lanes(Hold hold = Hold::none);
  void release(Hold hold);
  void trace();
  Blame& blame_of(int fork);
  void finish();

  std::uint32_t number_;
  LaneMask existing_;
  State state_ = State::finished;
  std::uint32_t pc_ = 0;
  LaneMask active_ = 0;
  LaneMask exited_ = 0;
  std::uint32_t next_waiting_pc_ = 0;
  double clock_ = 0;  // in machine instructions
  int polling_trips_ = 0;
  std::array<Lanes*, Slot::banks> banks_{};
  std::array<Lanes, static_cast<std::size_t>(OfThread::count)> specials_{};
  std::vector<Lanes> registers_;
  std::array<std::vector<std::byte>, warp_size> stacks_;
  std::vector<Frame> frames_;
  std::vector<Waiting> waiting_;
  std::vector<Blame> blames_;
  std::vector<Stretch> stretches_;
};

}  // namespace warpbrot::simt
