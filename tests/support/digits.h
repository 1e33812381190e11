// Points with thousands of random bits, and what a stepper must make of them.
#pragma once

#include <random>

#include "deep/cpu_steppers.h"
#include "deep/fixed_orbit.h"
#include "tests/support/testing.h"

namespace warpbrot::test {

// Within 2^-20 of `near`.
inline BigComplex random_point(Complex<double> near, BigFloat::Bits bits) {
  std::mt19937_64 random(bits);
  const auto part = [&](double value) {
    std::vector<std::int64_t> digits(bits / 32 + 1);
    for (std::int64_t& digit : digits) digit = static_cast<std::int32_t>(random());
    return (deep::from_balanced(digits, 32, 52) + value).with_bits(bits);
  };
  return {part(near.re), part(near.im)};
}

// Takes `steps` steps from 0 in uneven stretches.
inline void expect_exact_digits(DigitStepper& stepper, const Digits& c, std::size_t steps) {
  SCOPED_TRACE(c.shape.slots);
  Digits expected(c.shape);
  std::vector<FloatExp<double>> expected_values(steps);
  ASSERT_EQ(deep::make_integer_stepper(c)->advance(expected, expected_values, 3), steps);

  Digits z(c.shape);
  std::vector<FloatExp<double>> values(steps);
  ASSERT_EQ(stepper.advance(z, std::span(values).first(1), 3), 1U);
  ASSERT_EQ(stepper.advance(z, std::span(values).subspan(1), 3), steps - 1);
  EXPECT_TRUE(z.re == expected.re && z.im == expected.im);
  for (std::size_t i = 0; i < steps; ++i) EXPECT_TRUE(identical(values[i], expected_values[i])) << i;
}

// Every digit is as large as it can be, so the coefficients of its square are past what a double holds.
inline Digits worst_digits() {
  Digits digits(deep::digit_shape_for(42'000));
  for (int j = 1; j < digits.shape.digits(); ++j) digits.re[j] = digits.im[j] = digits.shape.radix() / 2 - 1;
  digits.im[1] = 0;
  return digits;
}

inline void expect_gpu_digits(std::initializer_list<BigFloat::Bits> sizes, std::size_t steps) {
  for (const BigFloat::Bits bits : sizes) {
    const Digits c = deep::to_digits(random_point({-0.12, 0.75}, bits));
    expect_exact_digits(*gpu::make_digit_stepper(gpu_device(), c), c, steps);
  }
  std::array<FloatExp<double>, 6> values{};
  const Digits outside = deep::to_digits(random_point({0, 1.5}, 21'000));
  Digits z(outside.shape);
  EXPECT_EQ(gpu::make_digit_stepper(gpu_device(), outside)->advance(z, values, 2.5), 2U);
  EXPECT_NEAR(unscaled(leading_value(z)).re, -2.25, 1e-4);
  z = worst_digits();
  EXPECT_EQ(gpu::make_digit_stepper(gpu_device(), z)->advance(z, std::span(values).first(1), 3), 0U);
}

}  // namespace warpbrot::test
