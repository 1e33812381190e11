// The orbit of z^2 + c in fixed point, which needs none of MPFR's shifting and rounding. It holds numbers
// below fixed_radius, and what one step makes of them.
#pragma once

#include <memory>
#include <span>

#include "deep/big_orbit.h"
#include "deep/resources.h"

namespace warpbrot::deep {

constexpr double fixed_radius = 3;

class FixedOrbit {
 public:
  FixedOrbit() = default;
  FixedOrbit(const FixedOrbit&) = delete;
  FixedOrbit& operator=(const FixedOrbit&) = delete;
  virtual ~FixedOrbit() = default;

  // As DigitStepper::advance(), but it always takes a step.
  virtual std::size_t advance(std::span<FloatExp64> values, double radius) = 0;
  [[nodiscard]] virtual BigComplex z() const = 0;
};

// `value` as `count` balanced digits. The first is the nearest whole number to value x 2^first_bits.
std::vector<std::int64_t> to_balanced(const BigFloat& value, int count, int digit_bits, int first_bits);
BigFloat from_balanced(std::span<const std::int64_t> digits, int digit_bits, int first_bits);

// Schoolbook products, for up to most_limb_bits after the point. limb_bits_for() rounds up to whole limbs.
constexpr BigFloat::Bits most_limb_bits = 2900;
BigFloat::Bits limb_bits_for(BigFloat::Bits wanted);
std::unique_ptr<FixedOrbit> make_limb_orbit(const BigComplex& c);

// Fourier transforms, for more.
DigitShape digit_shape_for(BigFloat::Bits wanted);
Digits to_digits(const BigComplex& value);
std::unique_ptr<FixedOrbit> make_digit_orbit(const BigComplex& c, const Resources& resources);

}  // namespace warpbrot::deep
