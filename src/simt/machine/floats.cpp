// Floating-point arithmetic. What a GPU only approximates is computed to the last bit here, so the two may
// differ by the few units in the last place that PTX allows.
#include <functional>

#include "simt/machine/half.h"
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

// A NaN gives way to a number, and -0 is below +0.
template <typename T>
T lesser(T a, T b) {
  return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
}

template <typename T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}

#ifdef __x86_64__
// The most common instruction of all, which would otherwise be a call for each lane.
template <typename T>
__attribute__((target("fma"))) void fma_in_hardware(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes& a = warp[op.from[0]];
  const Lanes& b = warp[op.from[1]];
  const Lanes& c = warp[op.from[2]];
  Lanes& to = warp[op.to[0]];
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    to[lane] = to_bits(std::fma(from_bits<T>(a[lane]), from_bits<T>(b[lane]), from_bits<T>(c[lane])));
  }
}
#endif

// The next most common, with no modifier to test in each lane.
template <typename T, typename Operation>
void plain_arithmetic(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes& a = warp[op.from[0]];
  const Lanes& b = warp[op.from[1]];
  Lanes& to = warp[op.to[0]];
  for_each_lane(lanes, [&](int lane) {
    to[lane] = to_bits(Operation()(from_bits<T>(a[lane]), from_bits<T>(b[lane])));
  });
}

template <typename T>
Handler real_handler(const ptx::Instruction& in, const Op& op) {
  const std::string& name = in.opcode;
  if (name == "fma" || name == "mad") {
#ifdef __x86_64__
    if (!op.flush && !op.saturate && __builtin_cpu_supports("fma")) return fma_in_hardware<T>;
#endif
    return lanewise([](T a, T b, T c) { return std::fma(a, b, c); });
  }
  if (!op.flush && !op.saturate) {
    if (name == "add") return plain_arithmetic<T, std::plus<>>;
    if (name == "sub") return plain_arithmetic<T, std::minus<>>;
    if (name == "mul") return plain_arithmetic<T, std::multiplies<>>;
  }
  if (name == "add") return lanewise([](T a, T b) { return a + b; });
  if (name == "sub") return lanewise([](T a, T b) { return a - b; });
  if (name == "mul") return lanewise([](T a, T b) { return a * b; });
  if (name == "div") return lanewise([](T a, T b) { return a / b; });
  if (name == "neg") return lanewise([](T a) { return -a; });
  if (name == "abs") return lanewise([](T a) { return std::abs(a); });
  if (name == "min" && !in.has("xorsign") && !in.has("NaN"))
    return lanewise([](T a, T b) { return lesser(a, b); });
  if (name == "max" && !in.has("xorsign") && !in.has("NaN"))
    return lanewise([](T a, T b) { return greater(a, b); });
  if (name == "copysign") return lanewise([](T sign, T size) { return std::copysign(size, sign); });
  if (name == "rcp") return lanewise([](T a) { return 1 / a; });
  if (name == "sqrt") return lanewise([](T a) { return std::sqrt(a); });
  if (name == "rsqrt") return lanewise([](T a) { return static_cast<T>(1 / std::sqrt(double{a})); });
  if (name == "sin") return lanewise([](T a) { return std::sin(a); });
  if (name == "cos") return lanewise([](T a) { return std::cos(a); });
  if (name == "tanh") return lanewise([](T a) { return std::tanh(a); });
  if (name == "ex2") return lanewise([](T a) { return std::exp2(a); });
  if (name == "lg2") return lanewise([](T a) { return std::log2(a); });
  if (name != "testp") return nullptr;
  if (in.has("finite")) return lanewise([](T a) { return std::isfinite(a); });
  if (in.has("infinite")) return lanewise([](T a) { return std::isinf(a); });
  if (in.has("number")) return lanewise([](T a) { return !std::isnan(a); });
  if (in.has("notanumber")) return lanewise([](T a) { return std::isnan(a); });
  return nullptr;
}

// For one half, or for two in a word.
template <typename Function>
Handler halfwise(Function /*function*/) {
  return lanewise([](const Op& op, u32 a, u32 b, u32 c) {
    const HalfFormat format(op.type);
    u32 result = 0;
    for (int shift = 0; shift < 8 * ptx::bytes_of(op.type); shift += 16) {
      const double value =
          Function()(format.value_of(a >> shift), format.value_of(b >> shift), format.value_of(c >> shift));
      result |= format.bits_of(op.saturate ? saturated(value) : value) << shift;
    }
    return result;
  });
}

Handler half_handler(const ptx::Instruction& in) {
  const std::string& name = in.opcode;
  if (name == "fma" && in.has("relu"))
    return halfwise([](double a, double b, double c) { return std::max(a * b + c, 0.0); });
  if (name == "fma") return halfwise([](double a, double b, double c) { return a * b + c; });
  if (name == "add") return halfwise([](double a, double b, double) { return a + b; });
  if (name == "sub") return halfwise([](double a, double b, double) { return a - b; });
  if (name == "mul") return halfwise([](double a, double b, double) { return a * b; });
  if (name == "neg") return halfwise([](double a, double, double) { return -a; });
  if (name == "abs") return halfwise([](double a, double, double) { return std::abs(a); });
  if (name == "ex2") return halfwise([](double a, double, double) { return std::exp2(a); });
  if (name == "tanh") return halfwise([](double a, double, double) { return std::tanh(a); });
  if (in.has("NaN") || in.has("xorsign")) return nullptr;
  if (name == "min") return halfwise([](double a, double b, double) { return lesser(a, b); });
  return name == "max" ? halfwise([](double a, double b, double) { return greater(a, b); }) : nullptr;
}

}  // namespace

Handler float_handler(const ptx::Instruction& instruction, Op& op) {
  if (op.type == ptx::Type::f32) return real_handler<float>(instruction, op);
  if (op.type == ptx::Type::f64) return real_handler<double>(instruction, op);
  return ptx::is_half(op.type) ? half_handler(instruction) : nullptr;
}

}  // namespace warpbrot::simt
