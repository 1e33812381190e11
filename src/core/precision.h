// The number types that kernels iterate in.
#pragma once

#include <array>
#include <string_view>

namespace warpbrot {

enum class Precision { f32, f64 };

struct PrecisionInfo {
  std::string_view name;
  Precision precision;
  int mantissa_bits;
};

constexpr std::array<PrecisionInfo, 2> precisions{{{"f32", Precision::f32, 24}, {"f64", Precision::f64, 53}}};

constexpr const PrecisionInfo& info(Precision precision) {
  return precisions[static_cast<std::size_t>(precision)];
}

// Calls `visit` with a zero of the matching C++ type.
template <typename Visit>
decltype(auto) with_number_type(Precision precision, Visit visit) {
  return precision == Precision::f32 ? visit(0.0F) : visit(0.0);
}

}  // namespace warpbrot
