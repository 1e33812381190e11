// A kernel and the functions that it calls, as one array of operations that a warp can run.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/warp.h"
#include "simt/ptx/binary.h"
#include "simt/ptx/syntax.h"

namespace warpbrot::simt {

using LaneMask = std::uint32_t;

// A register in all 32 lanes. A predicate is one mask, held where the first lane's value would be.
struct alignas(64) Lanes : std::array<std::uint64_t, warp_size> {};

// Where an operand is.
struct Slot {
  enum Bank : std::uint8_t { registers, constants, of_thread, of_block, banks };
  Bank bank = constants;
  std::uint32_t index = 0;  // the first constant is 0

  bool operator==(const Slot&) const = default;
};

// The special registers that differ between threads, and those that do not.
enum class OfThread {
  tid_x,
  tid_y,
  tid_z,
  lane,
  warp,
  lanes_eq,
  lanes_lt,
  lanes_le,
  lanes_gt,
  lanes_ge,
  frame,
  sink,
  count
};
enum class OfBlock {
  ntid_x,
  ntid_y,
  ntid_z,
  ctaid_x,
  ctaid_y,
  ctaid_z,
  nctaid_x,
  nctaid_y,
  nctaid_z,
  dynamic_shared,
  parameters,
  count
};

constexpr Slot slot_of(OfThread which) {
  return {Slot::of_thread, static_cast<std::uint32_t>(which)};
}
constexpr Slot slot_of(OfBlock which) {
  return {Slot::of_block, static_cast<std::uint32_t>(which)};
}

// Generic addresses of shared and local memory. No host address is this high.
constexpr std::uint64_t shared_window = 0x7f00'0000'0000'0000;
constexpr std::uint64_t local_window = 0x7e00'0000'0000'0000;

class SimulatedWarp;
struct Op;
using Handler = void (*)(SimulatedWarp&, const Op&, LaneMask);

enum class Control : std::uint8_t { none, branch, indexed_branch, call, exit, barrier };
enum class Rounding : std::uint8_t { nearest, to_zero, down, up };

// Where a branch goes in order to leave its function.
constexpr std::uint32_t function_end = 0xffff'ffff;

struct Op {
  Handler run = nullptr;
  Handler rounded = nullptr;  // what `run` calls once it has set the rounding mode
  Control control = Control::none;
  bool has_guard = false;
  bool guard_negated = false;
  bool source_negated = false;  // the predicate among the sources
  Slot guard = {};
  std::array<Slot, 4> to = {slot_of(OfThread::sink), slot_of(OfThread::sink), slot_of(OfThread::sink),
                            slot_of(OfThread::sink)};
  std::array<Slot, 5> from = {};
  std::uint64_t offset = 0;  // added to an address

  ptx::Type type = ptx::Type::none;
  ptx::Type source_type = ptx::Type::none;
  ptx::Space space = ptx::Space::generic;
  Rounding rounding = Rounding::nearest;
  bool flush = false;     // .ftz
  bool saturate = false;  // .sat
  int variant = 0;        // the handler's own

  // A branch goes to `taken` in the lanes whose guard holds, and to `not_taken` in the rest. Only the jump at
  // the end of a loop goes backwards. For a call or an indexed branch, `taken` is into the program's list of
  // them.
  std::uint32_t taken = 0;
  std::uint32_t not_taken = 0;
  int fork = -1;   // counts the operations at which a warp can part
  float cost = 0;  // in machine instructions
};

// What the report needs to know of an operation, and a warp does not.
struct OpNote {
  const ptx::Instruction* instruction = nullptr;  // null for a jump that the layout added
  int block = 0;                                  // counts basic blocks
  bool leaves_loop = false;
  bool reads_memory = false;
  // Of `cost`: what runs under a predicate, and of that, what branches.
  float guarded_cost = 0;
  float branch_cost = 0;
  bool has_opposite_guard = false;  // the machine's branch is taken where this one is not
  // For a branch that ptxas replaced by predicates: where the code that it governs ends. Otherwise 0.
  std::uint32_t predicated_until = 0;
};

// A stretch of a frame's local memory, or of the kernel's parameters.
struct Extent {
  std::uint64_t offset;
  std::uint64_t bytes;
};

struct Routine {
  std::uint32_t entry = 0;
  std::uint32_t registers = 0;
  std::uint64_t local_bytes = 0;
  std::vector<Extent> results = {};
  std::vector<Extent> parameters = {};
};

// The callee is at the address in from[0], unless `run` is one of the built-in functions.
struct Call {
  std::vector<Extent> results = {};
  std::vector<Extent> arguments = {};
};

// What a pointer to the module's function number `index` holds.
constexpr std::uint64_t function_address(std::size_t index) {
  return 16 * (index + 1);
}

// It points into its module, which must outlive it.
struct Program {
  const ptx::Module* module = nullptr;
  const ptx::Function* kernel = nullptr;
  std::vector<Op> ops;
  std::vector<OpNote> notes;
  std::vector<Lanes> constants;
  std::vector<Routine> routines;            // the kernel is the first
  std::map<std::uint64_t, int> routine_at;  // by function_address()
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> tables;  // of indexed branches
  std::uint64_t static_shared_bytes = 0;
  int forks = 0;
  bool has_machine_costs = false;
};

// `address_of` places the module's global and constant variables. An instruction that the simulator lacks
// becomes an operation that says so, if it is ever run. Throws InputError for PTX that makes no sense.
Program link(const ptx::Module& module, const ptx::Function& kernel,
             std::span<const MachineInstruction> machine_code,
             const std::function<std::uint64_t(const std::string&)>& address_of);

}  // namespace warpbrot::simt
