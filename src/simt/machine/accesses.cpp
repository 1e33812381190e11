// Loads, stores and atomics, in every kind of memory.
#include <atomic>
#include <cstring>

#include "simt/machine/half.h"
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

// A vector moves in one piece, as CUB's flags with their values need. `variant` is 1 if the load may be
// polling.
template <typename T, std::size_t Count>
void load_values(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes& addresses = warp[op.from[0]];
  warp.has_polled = warp.has_polled || op.variant != 0;
  for_each_lane(lanes, [&](int lane) {
    std::array<T, Count> values;
    std::memcpy(&values, warp.locate(op.space, addresses[lane] + op.offset, sizeof values, lane, "read"),
                sizeof values);
    for (std::size_t i = 0; i < Count; ++i) warp[op.to[i]][lane] = to_bits(values[i]);
  });
}

template <typename T, std::size_t Count>
void store_values(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes& addresses = warp[op.from[0]];
  if (op.space != ptx::Space::local) warp.last_store = {warp.pc(), lanes};
  for_each_lane(lanes, [&](int lane) {
    std::array<T, Count> values;
    for (std::size_t i = 0; i < Count; ++i) values[i] = from_bits<T>(warp[op.from[1 + i]][lane]);
    std::memcpy(warp.locate(op.space, addresses[lane] + op.offset, sizeof values, lane, "write"), &values,
                sizeof values);
  });
}

template <typename T>
Handler transfer_handler(const ptx::Instruction& in) {
  constexpr std::array<Handler, 3> loads{load_values<T, 1>, load_values<T, 2>, load_values<T, 4>};
  using Bits = std::make_unsigned_t<T>;
  constexpr std::array<Handler, 3> stores{store_values<Bits, 1>, store_values<Bits, 2>,
                                          store_values<Bits, 4>};
  return (in.opcode == "st" ? stores : loads)[1 + modifier_among(in, {"v2", "v4"})];
}

enum class Atomic { add, min, max, inc, dec, exch, cas, bit_and, bit_or, bit_xor };

u64 float_sum(ptx::Type type, u64 a, u64 b) {
  // A GPU flushes subnormal floats here, at least in global memory.
  if (type == ptx::Type::f32)
    return to_bits(flushed(flushed(from_bits<float>(a)) + flushed(from_bits<float>(b))));
  if (type == ptx::Type::f64) return to_bits(from_bits<double>(a) + from_bits<double>(b));
  const HalfFormat format(type);
  const auto half = [&](int shift) {
    return format.bits_of(format.value_of(a >> shift) + format.value_of(b >> shift)) << shift;
  };
  return half(0) | half(16);
}

u64 after_atomic(const Op& op, u64 old, u64 b, u64 c) {
  old = extended(old, op.type);
  b = extended(b, op.type);
  const bool is_below = ptx::is_signed(op.type) ? static_cast<s64>(old) < static_cast<s64>(b) : old < b;
  switch (static_cast<Atomic>(op.variant)) {
    case Atomic::add:
      return ptx::is_float(op.type) ? float_sum(op.type, old, b) : old + b;
    case Atomic::min:
      return is_below ? old : b;
    case Atomic::max:
      return is_below ? b : old;
    case Atomic::inc:
      return is_below ? old + 1 : 0;
    case Atomic::dec:
      return old == 0 || old > b ? b : old - 1;
    case Atomic::exch:
      return b;
    case Atomic::cas:
      return old == b ? c : old;
    case Atomic::bit_and:
      return old & b;
    case Atomic::bit_or:
      return old | b;
    case Atomic::bit_xor:
      break;
  }
  return old ^ b;
}

template <typename T>
void update_atomically(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  warp.has_polled = true;
  warp.last_store = {warp.pc(), lanes};
  for_each_lane(lanes, [&](int lane) {
    T* const place = reinterpret_cast<T*>(
        warp.locate(op.space, warp[op.from[0]][lane] + op.offset, sizeof(T), lane, "write"));
    const std::atomic_ref<T> value(*place);
    T old = value.load(std::memory_order_relaxed);
    while (!value.compare_exchange_weak(
        old, static_cast<T>(after_atomic(op, old, warp[op.from[1]][lane], warp[op.from[2]][lane])))) {
    }
    warp[op.to[0]][lane] = old;
  });
}

}  // namespace

Handler memory_handler(const ptx::Instruction& in, Op& op) {
  const int bytes = ptx::bytes_of(op.type);
  if (in.opcode == "atom" || in.opcode == "red") {
    op.variant = modifier_among(in, {"add", "min", "max", "inc", "dec", "exch", "cas", "and", "or", "xor"});
    if (op.variant < 0 || modifier_among(in, {"v2", "v4", "v8", "async"}) >= 0) return nullptr;
    return bytes == 2   ? update_atomically<u16>
           : bytes == 4 ? update_atomically<u32>
           : bytes == 8 ? update_atomically<u64>
                        : nullptr;
  }
  if ((in.opcode != "ld" && in.opcode != "ldu" && in.opcode != "st") ||
      modifier_among(in, {"v8", "async"}) >= 0)
    return nullptr;
  op.variant = modifier_among(in, {"volatile", "relaxed", "acquire", "cv"}) >= 0 ? 1 : 0;
  if (bytes == 1)
    return ptx::is_signed(op.type) ? transfer_handler<std::int8_t>(in) : transfer_handler<std::uint8_t>(in);
  const ptx::Type bits = bytes == 2 ? ptx::Type::b16 : bytes == 4 ? ptx::Type::b32 : ptx::Type::b64;
  return with_integer_type(ptx::is_float(op.type) ? bits : op.type,
                           [&]<typename T>(T /*zero*/) { return transfer_handler<T>(in); });
}

}  // namespace warpbrot::simt
