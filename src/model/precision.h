// The number types that kernels iterate in.
#pragma once

#include <array>
#include <string_view>

#include "numbers/floatexp.h"

namespace warpbrot {

// The first three iterate c itself. The rest iterate each pixel's difference from a reference orbit.
enum class Precision { f32, f64, f32x2, perturbed, perturbed_floatexp, perturbed_f32x2 };

struct PrecisionInfo {
  std::string_view name;
  Precision precision;
  int mantissa_bits;
};

constexpr std::array<PrecisionInfo, 6> precisions{{{"f32", Precision::f32, 24},
                                                   {"f64", Precision::f64, 53},
                                                   {"f32x2", Precision::f32x2, 46},
                                                   {"perturbed", Precision::perturbed, 53},
                                                   {"perturbed-wide", Precision::perturbed_floatexp, 53},
                                                   {"perturbed-f32x2", Precision::perturbed_f32x2, 46}}};

constexpr const PrecisionInfo& info(Precision precision) {
  return precisions[static_cast<std::size_t>(precision)];
}

constexpr bool is_perturbed(Precision precision) {
  return precision >= Precision::perturbed;
}

// Whether the hardware's operations are f32.
constexpr bool runs_on_floats(Precision precision) {
  return info(precision).mantissa_bits < 53;
}

// Calls `visit` with a zero of the matching C++ type, for a precision that is not perturbed.
template <typename Visit>
decltype(auto) with_number_type(Precision precision, Visit visit) {
  if (precision == Precision::f32x2) return visit(FloatPair(0));
  return precision == Precision::f32 ? visit(0.0F) : visit(0.0);
}

// The same for one that is, with a complex type.
template <typename Visit>
decltype(auto) with_deep_type(Precision precision, Visit visit) {
  if (precision == Precision::perturbed_f32x2) return visit(FloatExp<FloatPair>{});
  return precision == Precision::perturbed ? visit(Complex<double>{}) : visit(FloatExp<double>{});
}

// Roughly, in the hardware's operations.
constexpr double operations_per_fma(Precision precision) {
  return info(precision).mantissa_bits == info(Precision::f32x2).mantissa_bits ? 12 : 1;
}

}  // namespace warpbrot
