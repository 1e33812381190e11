// The 16-bit floats, by way of doubles, which hold their sums and products exactly.
#pragma once

#include <cmath>

#include "simt/machine/program.h"

namespace warpbrot::simt {

inline double rounded_to_whole(double value, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::nearbyint(value);
  return rounding == Rounding::to_zero ? std::trunc(value)
         : rounding == Rounding::down  ? std::floor(value)
                                       : std::ceil(value);
}

class HalfFormat {
 public:
  explicit HalfFormat(ptx::Type type)
      : fraction_bits_(type >= ptx::Type::bf16 ? 7 : 10), bias_(type >= ptx::Type::bf16 ? 127 : 15) {}

  [[nodiscard]] double value_of(std::uint64_t bits) const {
    const int magnitude = static_cast<int>(bits & 0x7fff);
    const int exponent = magnitude >> fraction_bits_;
    const int fraction = magnitude & ((1 << fraction_bits_) - 1);
    double value = std::ldexp(fraction + (exponent > 0 ? 1 << fraction_bits_ : 0),
                              std::max(exponent, 1) - bias_ - fraction_bits_);
    if (magnitude >= infinity()) value = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -value : value;
  }

  [[nodiscard]] std::uint32_t bits_of(double value, Rounding rounding = Rounding::nearest) const {
    if (std::isnan(value)) return 0x7fff;
    const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity());
    const int exponent = std::max(std::ilogb(value), 1 - bias_);
    const double units = std::abs(rounded_to_whole(std::ldexp(value, fraction_bits_ - exponent), rounding));
    // The leading 1, or a carry out of the fraction, adds to the exponent.
    const int magnitude = ((exponent + bias_ - 1) << fraction_bits_) + static_cast<int>(units);
    const bool may_overflow =
        rounding == Rounding::nearest || rounding == (sign != 0 ? Rounding::down : Rounding::up);
    return sign | std::min(magnitude, infinity() - (may_overflow ? 0 : 1));
  }

 private:
  [[nodiscard]] int infinity() const { return (2 * bias_ + 1) << fraction_bits_; }

  int fraction_bits_;
  int bias_;
};

}  // namespace warpbrot::simt
