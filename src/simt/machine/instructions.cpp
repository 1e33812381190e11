// What all instructions share, and those that only move values.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

#include <atomic>
#include <cfenv>

#include "base/text.h"
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

void run_rounded(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<std::size_t>(op.rounding)]);
  op.rounded(warp, op, lanes);
  std::fesetround(FE_TONEAREST);
}

// `variant` is the number of parts.
void pack(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const int bits = 8 * ptx::bytes_of(op.type) / op.variant;
  for_each_lane(lanes, [&](int lane) {
    u64 whole = 0;
    for (int i = 0; i < op.variant; ++i)
      whole |= (warp[op.from[i]][lane] & ((u64{1} << bits) - 1)) << (i * bits);
    warp[op.to[0]][lane] = whole;
  });
}

void unpack(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const int bits = 8 * ptx::bytes_of(op.type) / op.variant;
  for_each_lane(lanes, [&](int lane) {
    const u64 whole = warp[op.from[0]][lane];
    for (int i = 0; i < op.variant; ++i) warp[op.to[i]][lane] = whole >> (i * bits);
  });
}

template <typename Function>
Handler on_masks(Function /*function*/) {
  return [](SimulatedWarp& warp, const Op& op, LaneMask lanes) {
    warp.set_mask(op.to[0], lanes, Function()(warp.mask(op.from[0]), warp.mask(op.from[1])));
  };
}

Handler predicate_handler(std::string_view name) {
  if (name == "mov") return on_masks([](LaneMask a, LaneMask /*b*/) { return a; });
  if (name == "not") return on_masks([](LaneMask a, LaneMask /*b*/) { return ~a; });
  if (name == "and") return on_masks(std::bit_and());
  if (name == "or") return on_masks(std::bit_or());
  return name == "xor" ? on_masks(std::bit_xor()) : nullptr;
}

Handler mov_handler(const ptx::Instruction& instruction, Op& op) {
  if (instruction.operands.size() != 2 || op.type == ptx::Type::none) return nullptr;
  const ptx::Operand& to = instruction.operands[0];
  const ptx::Operand& from = instruction.operands[1];
  if (from.name.starts_with("%clock") || from.name.starts_with("%globaltimer"))
    return to.kind == ptx::Operand::Kind::reg ? read_clock : nullptr;
  op.variant = static_cast<int>(to.items.size() + from.items.size());
  if (op.variant == 0) return lanewise([](const Op& of, u64 a) { return a + of.offset; });
  return op.variant != 2 && op.variant != 4 ? nullptr : to.items.empty() ? pack : unpack;
}

Handler general_handler(const ptx::Instruction& instruction, Op& op) {
  const std::string& name = instruction.opcode;
  if (op.type == ptx::Type::pred) {
    if (const Handler handler = predicate_handler(name)) return handler;
  }
  if (name == "mov") return mov_handler(instruction, op);
  if (name == "selp") return lanewise([](u64 a, u64 b, bool first) { return first ? a : b; });
  if (name == "cvta") {
    const u64 window = op.space == ptx::Space::shared  ? shared_window
                       : op.space == ptx::Space::local ? local_window
                                                       : 0;
    op.offset = instruction.has("to") ? 0 - window : window;
    return lanewise([](const Op& of, u64 a) { return a + of.offset; });
  }
  if (name == "isspacep") {
    return lanewise([](const Op& of, u64 a) {
      const u64 window = a >> 32 << 32;
      return of.space == (window == shared_window  ? ptx::Space::shared
                          : window == local_window ? ptx::Space::local
                                                   : ptx::Space::global);
    });
  }
  if (name == "membar" || name == "fence") {
    // An exchange orders memory as a fence does, and ThreadSanitizer knows it.
    return [](SimulatedWarp& /*warp*/, const Op& /*op*/, LaneMask /*lanes*/) {
      static std::atomic<int> order;
      order.exchange(0);
    };
  }
  if (name == "trap") {
    return [](SimulatedWarp& warp, const Op& /*op*/, LaneMask lanes) {
      warp.fail(std::countr_zero(lanes), "the kernel trapped");
    };
  }
  constexpr auto without_effect = std::to_array<std::string_view>(
      {"branchtargets", "nanosleep", "prefetch", "prefetchu", "pmevent", "griddepcontrol"});
  return std::ranges::count(without_effect, name) > 0 ? do_nothing : nullptr;
}

std::string feature_of(const ptx::Instruction& instruction) {
  const std::string& name = instruction.opcode;
  if (name == "tex" || name == "tld4" || name == "txq") return "textures";
  if (name == "suld" || name == "sust" || name == "suq" || name == "sured") return "surfaces";
  if (name.ends_with("mma") || name.ends_with("matrix")) return "tensor instructions";
  if (name == "cp" || name == "mbarrier") return "asynchronous copies and barriers";
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind != ptx::Operand::Kind::name) continue;
    if (name == "call") return "the device function " + in_quotes(operand.name);
    if (operand.name.starts_with("%envreg")) return "cooperative launches";
    if (operand.name.starts_with('%')) return "the register " + in_quotes(operand.name);
  }
  return "the instruction " + in_quotes(fmt::format("{}.{}", name, fmt::join(instruction.modifiers, ".")));
}

}  // namespace

void do_nothing(SimulatedWarp& /*warp*/, const Op& /*op*/, LaneMask /*lanes*/) {}

void read_clock(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  // Programs wait for clocks in loops, and should not do so for ever.
  constexpr double cycles_per_instruction = 16;
  for_each_lane(lanes, [&](int lane) {
    warp[op.to[0]][lane] = static_cast<u64>(cycles_per_instruction * warp.clock());
  });
}

void refuse(SimulatedWarp& warp, const Op& /*op*/, LaneMask lanes) {
  throw Fault("the simulator lacks " + feature_of(*warp.block.program.notes[warp.pc()].instruction),
              warp.pc(), warp.place_of(std::countr_zero(lanes)), true);
}

bool has_result(const ptx::Instruction& instruction) {
  const std::string& name = instruction.opcode;
  return name != "st" && name != "red" && ((name != "bar" && name != "barrier") || instruction.has("red"));
}

bool decode(const ptx::Instruction& instruction, Op& op) {
  op.type = instruction.type();
  op.source_type = instruction.type(1);
  op.flush = instruction.has("ftz");
  op.saturate = instruction.has("sat");
  op.rounding = static_cast<Rounding>(std::max(0, modifier_among(instruction, {"rn", "rz", "rm", "rp"})));
  op.space = static_cast<ptx::Space>(
      1 + modifier_among(instruction, {"global", "const", "shared", "local", "param"}));
  if (instruction.has("shared::cta")) op.space = ptx::Space::shared;
  if (instruction.has("shared::cluster")) return false;
  if (instruction.has("param::entry") || instruction.has("param::func")) op.space = ptx::Space::param;
  for (const auto family : {general_handler, memory_handler, collective_handler, comparison_handler,
                            conversion_handler, float_handler, integer_handler}) {
    op.run = family(instruction, op);
    if (op.run != nullptr) break;
  }
  if (op.run != nullptr && op.rounding != Rounding::nearest &&
      (op.type == ptx::Type::f32 || op.type == ptx::Type::f64))
    op.rounded = std::exchange(op.run, run_rounded);
  return op.run != nullptr;
}

}  // namespace warpbrot::simt
