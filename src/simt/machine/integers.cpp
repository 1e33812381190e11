// Integer arithmetic and bits. Sums and products are taken in 64 unsigned bits, whose low bits are right for
// any narrower type.
#include <limits>

#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;

template <typename T>
constexpr u32 bits_in = 8 * sizeof(T);

template <typename T>
u64 high_product(T a, T b) {
  using Wider = std::conditional_t<std::is_signed_v<T>, s128, u128>;
  return static_cast<u64>(static_cast<Wider>(a) * b >> bits_in<T>);
}

s32 clamped_to_s32(s64 value) {
  return static_cast<s32>(
      std::clamp<s64>(value, std::numeric_limits<s32>::min(), std::numeric_limits<s32>::max()));
}

constexpr u64 low_bits(u32 count) {
  return count >= 64 ? ~u64{0} : (u64{1} << count) - 1;
}

enum CarryVariant { reads_carry = 1, writes_carry = 2, subtracts = 4, multiplies = 8, takes_high = 16 };

// The chains of add.cc, addc and their kin.
template <typename T>
void add_with_carry(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  for_each_lane(lanes, [&](int lane) {
    u64 a = warp[op.from[0]][lane];
    u64 b = warp[op.from[1]][lane];
    if ((op.variant & multiplies) != 0) {
      a = (op.variant & takes_high) != 0 ? high_product(static_cast<T>(a), static_cast<T>(b)) : a * b;
      b = warp[op.from[2]][lane];
    }
    const u128 other =
        u128{b & low_bits(bits_in<T>)} + ((op.variant & reads_carry) != 0 ? warp.carry >> lane & 1 : 0);
    const u128 result = (a & low_bits(bits_in<T>)) + ((op.variant & subtracts) != 0 ? 0 - other : other);
    warp[op.to[0]][lane] = static_cast<u64>(result);
    if ((op.variant & writes_carry) != 0)
      warp.carry = (warp.carry & ~(1U << lane)) | static_cast<LaneMask>(result >> bits_in<T> & 1) << lane;
  });
}

template <typename T>
Handler product_handler(const ptx::Instruction& in) {
  const bool adds = in.opcode == "mad";
  if (in.has("wide")) {
    return adds ? lanewise([](T a, T b, u64 c) { return to_bits(a) * to_bits(b) + c; })
                : lanewise([](T a, T b) { return to_bits(a) * to_bits(b); });
  }
  if (!in.has("hi") || in.has("sat")) return nullptr;
  return adds ? lanewise([](T a, T b, u64 c) { return high_product(a, b) + c; })
              : lanewise([](T a, T b) { return high_product(a, b); });
}

template <typename T>
Handler typed_handler(const ptx::Instruction& in, const Op& op) {
  using Unsigned = std::make_unsigned_t<T>;
  const std::string& name = in.opcode;
  if (op.variant != 0) return add_with_carry<T>;
  if (name == "mul" || name == "mad") return product_handler<T>(in);
  // A GPU does not trap on a zero divisor, or on the one quotient that overflows.
  if (name == "div") {
    return lanewise([](T a, T b) {
      return b == 0 ? ~u64{0} : std::is_signed_v<T> && b == T(-1) ? 0 - to_bits(a) : to_bits(a / b);
    });
  }
  if (name == "rem") {
    return lanewise([](T a, T b) {
      return b == 0 ? ~u64{0} : std::is_signed_v<T> && b == T(-1) ? 0 : to_bits(a % b);
    });
  }
  if (name == "min" && !in.has("relu")) return lanewise([](T a, T b) { return std::min(a, b); });
  if (name == "max" && !in.has("relu")) return lanewise([](T a, T b) { return std::max(a, b); });
  if (name == "abs")
    return lanewise([](T a) { return static_cast<s64>(a) < 0 ? 0 - to_bits(a) : to_bits(a); });
  if (name == "sad")
    return lanewise([](T a, T b, u64 c) { return c + to_bits(std::max(a, b)) - to_bits(std::min(a, b)); });
  if (name == "shr") {
    return lanewise([](T a, u32 by) -> T {
      return by < bits_in<T> ? a >> by : std::is_signed_v<T> ? a >> (bits_in<T> - 1) : 0;
    });
  }
  if (name == "cnot") return lanewise([](T a) { return a == 0 ? 1U : 0U; });
  if (name == "popc") return lanewise([](Unsigned a) { return std::popcount(a); });
  if (name == "clz") return lanewise([](Unsigned a) { return std::countl_zero(a); });
  if (name == "brev") {
    return lanewise([](Unsigned a) {
      u64 reversed = 0;
      for (u32 i = 0; i < bits_in<T>; ++i) reversed = reversed << 1 | (a >> i & 1);
      return reversed;
    });
  }
  if (name == "bfind") {
    static constexpr auto highest = [](T a) {
      return static_cast<int>(std::bit_width(
                 static_cast<Unsigned>(std::is_signed_v<T> && static_cast<s64>(a) < 0 ? ~a : a))) -
             1;
    };
    if (!in.has("shiftamt")) return lanewise([](T a) { return highest(a); });
    return lanewise([](T a) { return highest(a) < 0 ? -1 : static_cast<int>(bits_in<T>) - 1 - highest(a); });
  }
  if (name != "bfe") return nullptr;
  return lanewise([](Unsigned a, std::uint8_t first, std::uint8_t length) {
    const u32 there = first < bits_in<T> ? std::min<u32>(length, bits_in<T> - first) : 0;
    const u64 field = there == 0 ? 0 : a >> first & low_bits(there);
    const bool negative = std::is_signed_v<T> && length > 0 &&
                          (a >> std::min<u32>(first + length - 1, bits_in<T> - 1) & 1) != 0;
    return negative ? field | ~low_bits(there) : field;
  });
}

u32 permuted(u32 a, u32 b, u32 selectors) {
  const u64 bytes = u64{b} << 32 | a;
  u32 result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const u32 byte = bytes >> (8 * (selectors & 7)) & 0xff;
    result |= ((selectors & 8) == 0 ? byte : (byte >> 7) * 0xff) << (8 * i);
  }
  return result;
}

u64 product_of_24_bits(const Op& op, u32 a, u32 b) {
  const auto narrow = [&](u32 value) {
    return ptx::is_signed(op.type) ? s64{static_cast<s32>(value << 8) >> 8} : s64{value & 0xffffff};
  };
  return static_cast<u64>(narrow(a) * narrow(b)) >> op.variant;
}

Handler word_handler(const ptx::Instruction& in, Op& op) {
  const std::string& name = in.opcode;
  if (name == "prmt" && in.modifiers.size() == 1)
    return lanewise([](u32 a, u32 b, u32 c) { return permuted(a, b, c); });
  if (name == "lop3") {
    return lanewise([](u32 a, u32 b, u32 c, u32 table) {
      u32 result = 0;
      for (u32 row = 0; row < 8; ++row) {
        if ((table >> row & 1) != 0)
          result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
      }
      return result;
    });
  }
  if (name == "shf") {
    op.variant = (in.has("clamp") ? 1 : 0) + (in.has("l") ? 2 : 0);
    return lanewise([](const Op& of, u32 low, u32 high, u32 by) {
      by = (of.variant & 1) != 0 ? std::min(by, 32U) : by & 31;
      return (u64{high} << 32 | low) >> ((of.variant & 2) != 0 ? 32 - by : by);
    });
  }
  if (name == "bmsk" && in.has("clamp"))
    return lanewise([](u32 first, u32 length) { return first > 31 ? 0 : low_bits(length) << first; });
  if ((name == "mul24" || name == "mad24") && !op.saturate) {
    op.variant = in.has("hi") ? 16 : 0;
    return lanewise([](const Op& of, u32 a, u32 b, u32 c) { return product_of_24_bits(of, a, b) + c; });
  }
  if (name != "dp4a") return nullptr;
  return lanewise([](const Op& of, u32 a, u32 b, u64 sum) {
    const auto byte = [](u32 word, ptx::Type type) {
      return extended(word, ptx::is_signed(type) ? ptx::Type::s8 : ptx::Type::u8);
    };
    for (int shift = 0; shift < 32; shift += 8)
      sum += byte(a >> shift, of.type) * byte(b >> shift, of.source_type);
    return sum;
  });
}

}  // namespace

Handler integer_handler(const ptx::Instruction& in, Op& op) {
  if (op.type == ptx::Type::none || ptx::is_float(op.type)) return nullptr;
  const std::string& name = in.opcode;
  const bool continues = name == "addc" || name == "subc" || name == "madc";
  if (continues || in.has("cc")) {
    op.variant = (continues ? reads_carry : 0) | (in.has("cc") ? writes_carry : 0) |
                 (name.starts_with("sub") ? subtracts : 0) | (name.starts_with("mad") ? multiplies : 0) |
                 (in.has("hi") ? takes_high : 0);
  } else {
    if (name == "add" && op.saturate)
      return lanewise([](s32 a, s32 b) { return clamped_to_s32(s64{a} + b); });
    if (name == "sub" && op.saturate)
      return lanewise([](s32 a, s32 b) { return clamped_to_s32(s64{a} - b); });
    if (name == "add") return lanewise([](u64 a, u64 b) { return a + b; });
    if (name == "sub") return lanewise([](u64 a, u64 b) { return a - b; });
    if (name == "mul" && in.has("lo")) return lanewise([](u64 a, u64 b) { return a * b; });
    if (name == "mad" && in.has("lo")) return lanewise([](u64 a, u64 b, u64 c) { return a * b + c; });
    if (name == "neg") return lanewise([](u64 a) { return 0 - a; });
    if (name == "not") return lanewise([](u64 a) { return ~a; });
    if (name == "and") return lanewise([](u64 a, u64 b) { return a & b; });
    if (name == "or") return lanewise([](u64 a, u64 b) { return a | b; });
    if (name == "xor") return lanewise([](u64 a, u64 b) { return a ^ b; });
    if (name == "shl") return lanewise([](u64 a, u32 by) { return by < 64 ? a << by : 0; });
    if (name == "bfi") {
      return lanewise([](u64 field, u64 into, std::uint8_t first, std::uint8_t length) {
        return first > 63 ? into
                          : (into & ~(low_bits(length) << first)) | (field & low_bits(length)) << first;
      });
    }
    if (const Handler handler = word_handler(in, op)) return handler;
  }
  return with_integer_type(op.type, [&]<typename T>(T /*zero*/) { return typed_handler<T>(in, op); });
}

}  // namespace warpbrot::simt
