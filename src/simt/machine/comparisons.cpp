// setp and set. A comparison is the set of outcomes for which it holds.
#include "simt/machine/half.h"
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

enum Relation {
  is_less = 1,
  is_equal = 2,
  is_greater = 4,
  is_unordered = 8,
  with_and = 16,
  with_or = 32,
  with_xor = 64
};

template <typename T>
bool holds(const Op& op, T a, T b) {
  const int outcome = (a < b ? is_less : 0) | (a == b ? is_equal : 0) | (a > b ? is_greater : 0);
  return (op.variant & (outcome != 0 ? outcome : is_unordered)) != 0;
}

LaneMask combined(const SimulatedWarp& warp, const Op& op, LaneMask truths) {
  if (op.variant < with_and) return truths;
  const LaneMask other = op.source_negated ? ~warp.mask(op.from[2]) : warp.mask(op.from[2]);
  return (op.variant & with_and) != 0  ? truths & other
         : (op.variant & with_or) != 0 ? truths | other
                                       : truths ^ other;
}

template <typename T>
void set_predicates(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes& a = warp[op.from[0]];
  const Lanes& b = warp[op.from[1]];
  LaneMask truths = 0;
  for_each_lane(lanes, [&](int lane) {
    truths |=
        static_cast<LaneMask>(holds(op, operand_of<T>(a, lane, op.flush), operand_of<T>(b, lane, op.flush)))
        << lane;
  });
  const LaneMask second = combined(warp, op, ~truths);
  warp.set_mask(op.to[0], lanes, combined(warp, op, truths));
  warp.set_mask(op.to[1], lanes, second);
}

// Of one of the two halves in a word, or of the whole value of another type.
LaneMask truths_of(SimulatedWarp& warp, const Op& op, LaneMask lanes, ptx::Type type, int half) {
  LaneMask truths = 0;
  for_each_lane(lanes, [&](int lane) {
    const u64 a = warp[op.from[0]][lane] >> (16 * half);
    const u64 b = warp[op.from[1]][lane] >> (16 * half);
    const bool truth = ptx::is_half(type)
                           ? holds(op, HalfFormat(type).value_of(a), HalfFormat(type).value_of(b))
                       : type == ptx::Type::f32 ? holds(op, from_bits<float>(a), from_bits<float>(b))
                       : type == ptx::Type::f64 ? holds(op, from_bits<double>(a), from_bits<double>(b))
                       : ptx::is_signed(type)   ? holds<s64>(op, extended(a, type), extended(b, type))
                                                : holds(op, extended(a, type), extended(b, type));
    truths |= static_cast<LaneMask>(truth) << lane;
  });
  return combined(warp, op, truths);
}

int halves_in(ptx::Type type) {
  return ptx::is_half(type) ? ptx::bytes_of(type) / 2 : 1;
}

void set_predicates_of_halves(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const std::array truths{truths_of(warp, op, lanes, op.type, 0), truths_of(warp, op, lanes, op.type, 1)};
  for (int half = 0; half < halves_in(op.type); ++half) warp.set_mask(op.to[half], lanes, truths[half]);
}

// Truth is 1 in a float, and all ones in an integer.
void set_values(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const bool is_pair = halves_in(op.source_type) == 2;
  const u64 truth = ptx::is_half(op.type)       ? HalfFormat(op.type).bits_of(1)
                    : op.type == ptx::Type::f32 ? to_bits(1.0F)
                    : is_pair                   ? 0xffff
                                                : ~u64{0};
  const LaneMask low = truths_of(warp, op, lanes, op.source_type, 0);
  const LaneMask high = is_pair ? truths_of(warp, op, lanes, op.source_type, 1) : 0;
  for_each_lane(lanes, [&](int lane) {
    warp[op.to[0]][lane] = (low >> lane & 1) * truth | (high >> lane & 1) * truth << 16;
  });
}

}  // namespace

Handler comparison_handler(const ptx::Instruction& in, Op& op) {
  if (in.opcode != "setp" && in.opcode != "set") return nullptr;
  // In the order of their sets of outcomes.
  op.variant = 1 + modifier_among(in, {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                                       "gtu", "neu", "geu"});
  if (op.variant == 0) op.variant = 1 + modifier_among(in, {"lo", "-", "ls", "hi", "-", "hs"});
  if (op.variant == 0) return nullptr;
  if (const int logic = modifier_among(in, {"and", "or", "xor"}); logic >= 0) op.variant |= with_and << logic;
  if (in.opcode == "set") return op.source_type != ptx::Type::none ? set_values : nullptr;
  if (ptx::is_half(op.type)) return set_predicates_of_halves;
  if (op.type == ptx::Type::f32) return set_predicates<float>;
  if (op.type == ptx::Type::f64) return set_predicates<double>;
  return with_integer_type(op.type, []<typename T>(T /*zero*/) -> Handler { return set_predicates<T>; });
}

}  // namespace warpbrot::simt
