// Makes a handler from a function of one lane's values, so that an instruction is a line of plain C++.
#pragma once

#include <cmath>
#include <utility>

#include "simt/machine/instructions.h"
#include "simt/machine/simulated_warp.h"

namespace warpbrot::simt {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

// A register may hold anything above the bits of the type that reads it.
template <typename T>
T from_bits(u64 bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<u32>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <typename T>
u64 to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<u32>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<u64>(value);
  } else {
    return static_cast<u64>(static_cast<std::conditional_t<std::is_signed_v<T>, s64, u64>>(value));
  }
}

inline float flushed(float value) {
  return std::abs(value) < 0x1p-126F ? std::copysign(0.0F, value) : value;
}

template <typename T>
T operand_of(const Lanes& values, int lane, bool flush = false) {
  if constexpr (std::is_same_v<T, bool>) {
    return (values[0] >> lane & 1) != 0;
  } else if constexpr (std::is_same_v<T, float>) {
    return flush ? flushed(from_bits<T>(values[lane])) : from_bits<T>(values[lane]);
  } else {
    return from_bits<T>(values[lane]);
  }
}

// NaN becomes 0.
template <typename T>
T saturated(T value) {
  return value > 0 ? std::min(value, T(1)) : 0;
}

template <typename Function, bool TakesOp, typename Result, typename... Operands>
void run_lanewise(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    const std::array<const Lanes*, sizeof...(I)> from{&warp[op.from[I]]...};
    Lanes& to = warp[op.to[0]];
    const bool flush = op.flush;
    const bool saturate = op.saturate;
    LaneMask truths = 0;
    for_each_lane(lanes, [&](int lane) {
      Result result{};
      if constexpr (TakesOp) {
        result = Function()(op, operand_of<Operands>(*from[I], lane, flush)...);
      } else {
        result = Function()(operand_of<Operands>(*from[I], lane, flush)...);
      }
      if constexpr (std::is_same_v<Result, float>) result = flush ? flushed(result) : result;
      if constexpr (std::is_floating_point_v<Result>) result = saturate ? saturated(result) : result;
      if constexpr (std::is_same_v<Result, bool>) {
        truths |= static_cast<LaneMask>(result) << lane;
      } else {
        to[lane] = to_bits(result);
      }
    });
    if constexpr (std::is_same_v<Result, bool>) warp.set_mask(op.to[0], lanes, truths);
  }
  (std::index_sequence_for<Operands...>());
}

template <typename Function, typename Result, typename... Operands>
Handler handler_for(Result (Function::* /*call*/)(Operands...) const) {
  return run_lanewise<Function, false, Result, Operands...>;
}

template <typename Function, typename Result, typename... Operands>
Handler handler_for(Result (Function::* /*call*/)(const Op&, Operands...) const) {
  return run_lanewise<Function, true, Result, Operands...>;
}

// The lambda's parameters give the types of the sources, after the Op if it wants that; a bool is a
// predicate.
template <typename Function>
Handler lanewise(Function /*function*/) {
  return handler_for<Function>(&Function::operator());
}

// Calls `visit` with a zero of the C++ type for an integer type of 16 bits or more. Null for any other.
template <typename Visit>
Handler with_integer_type(ptx::Type type, Visit visit) {
  if (ptx::is_float(type)) return nullptr;
  const bool is_signed = ptx::is_signed(type);
  switch (ptx::bytes_of(type)) {
    case 2:
      return is_signed ? visit(std::int16_t{}) : visit(u16{});
    case 4:
      return is_signed ? visit(s32{}) : visit(u32{});
    case 8:
      return is_signed ? visit(s64{}) : visit(u64{});
    default:
      return nullptr;
  }
}

// The low bits of `value` that the type has, extended as its sign asks.
inline u64 extended(u64 value, ptx::Type type) {
  const int spare = 64 - 8 * ptx::bytes_of(type);
  return ptx::is_signed(type) ? static_cast<u64>(static_cast<s64>(value << spare) >> spare)
                              : value << spare >> spare;
}

}  // namespace warpbrot::simt
