// cvt, between any two of the integers and floats.
#include "simt/machine/half.h"
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

using ptx::Type;

// `variant` is 1 + the rounding to a whole number, if that is asked for.
double float_source(const Op& op, u64 bits) {
  const double value = op.source_type == Type::f64 ? from_bits<double>(bits)
                       : op.source_type == Type::f32
                           ? (op.flush ? flushed(from_bits<float>(bits)) : from_bits<float>(bits))
                           : HalfFormat(op.source_type).value_of(bits);
  return op.variant == 0 ? value : rounded_to_whole(value, static_cast<Rounding>(op.variant - 1));
}

template <typename T>
T as_real(const Op& op, u64 bits) {
  if (ptx::is_float(op.source_type)) return static_cast<T>(float_source(op, bits));
  const u64 whole = extended(bits, op.source_type);
  return ptx::is_signed(op.source_type) ? static_cast<T>(static_cast<s64>(whole)) : static_cast<T>(whole);
}

u64 largest_of(Type type) {
  return ~u64{0} >> (64 - 8 * ptx::bytes_of(type) + (ptx::is_signed(type) ? 1 : 0));
}

u64 least_of(Type type) {
  return ptx::is_signed(type) ? ~largest_of(type) : 0;
}

u64 whole_from_float(const Op& op, u64 bits) {
  const double value = float_source(op, bits);
  if (std::isnan(value))
    return op.source_type == Type::f64 || ptx::bytes_of(op.type) == 8
               ? u64{1} << (8 * ptx::bytes_of(op.type) - 1)
               : 0;
  if (value >= static_cast<double>(largest_of(op.type))) return largest_of(op.type);
  if (value <= static_cast<double>(static_cast<s64>(least_of(op.type)))) return least_of(op.type);
  return value < 0 ? static_cast<u64>(static_cast<s64>(value)) : static_cast<u64>(value);
}

u64 whole_from_whole(const Op& op, u64 bits) {
  const u64 value = extended(bits, op.source_type);
  if (!op.saturate) return extended(value, op.type);
  const bool negative = ptx::is_signed(op.source_type) && static_cast<s64>(value) < 0;
  return negative ? std::max<s64>(value, least_of(op.type)) : std::min(value, largest_of(op.type));
}

u32 half_from(const Op& op, u64 bits) {
  const auto value = as_real<double>(op, bits);
  return HalfFormat(op.type).bits_of(op.saturate ? saturated(value) : value, op.rounding);
}

}  // namespace

Handler conversion_handler(const ptx::Instruction& in, Op& op) {
  if (in.opcode != "cvt" || op.source_type == Type::none ||
      modifier_among(in, {"pack", "relu", "satfinite"}) >= 0)
    return nullptr;
  op.variant = 1 + modifier_among(in, {"rni", "rzi", "rmi", "rpi"});
  if (op.type == Type::f32) return lanewise([](const Op& of, u64 a) { return as_real<float>(of, a); });
  if (op.type == Type::f64) return lanewise([](const Op& of, u64 a) { return as_real<double>(of, a); });
  if (op.type == Type::f16x2 || op.type == Type::bf16x2)
    return lanewise(
        [](const Op& of, u64 high, u64 low) { return half_from(of, high) << 16 | half_from(of, low); });
  if (ptx::is_half(op.type)) return lanewise([](const Op& of, u64 a) { return half_from(of, a); });
  if (ptx::is_float(op.source_type))
    return lanewise([](const Op& of, u64 a) { return whole_from_float(of, a); });
  return lanewise([](const Op& of, u64 a) { return whole_from_whole(of, a); });
}

}  // namespace warpbrot::simt
