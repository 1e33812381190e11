// Orbits in full precision, against MPFR and against each other.
#include "deep/orbit_source.h"

#include "tests/support/digits.h"

namespace warpbrot::test {
namespace {

constexpr Complex<double> in_the_set{-0.12, 0.75};

std::vector<deep::FloatExp64> take_steps(deep::OrbitSource& source, std::size_t steps) {
  std::vector<deep::FloatExp64> all;
  for (std::vector<deep::FloatExp64> batch; all.size() < steps;
       all.insert(all.end(), batch.begin(), batch.end()))
    source.next(steps - all.size(), batch);
  return all;
}

void expect_mpfrs_orbit(const BigComplex& c, std::size_t steps, const deep::Resources& resources = {}) {
  const BigFloat::Bits bits = c.re.bits();
  SCOPED_TRACE(bits);
  deep::OrbitSource source(c, 256, resources);
  deep::BigOrbit truth(Formula(), {c.re.with_bits(bits + 64), c.im.with_bits(bits + 64)});
  for (const deep::FloatExp64& value : take_steps(source, steps)) {
    truth.step();
    const BigComplex rounded = deep::to_big(value);
    EXPECT_LT(deep::log2_length(deep::to_floatexp(truth.z() - rounded)),
              std::max(value.exponent - 51.0, 12.0 - static_cast<double>(bits)));
  }
  EXPECT_LT(deep::log2_length(deep::to_floatexp(source.z() - truth.z())),
            std::max(0.0, deep::log2_length(deep::to_floatexp(truth.z()))) + 12 - static_cast<double>(bits));
}

TEST(OrbitSource, KeepsItsBitsAtEverySize) {
  for (BigFloat::Bits bits = 100; bits < 70'000; bits += 1 + bits / 8) {
    bits = deep::OrbitSource::bits_for(bits);
    expect_mpfrs_orbit(random_point(in_the_set, bits), 12);
  }
}

TEST(OrbitSource, KeepsTheDigitsOfTinyValuesAndFollowsAnEscape) {
  for (const BigFloat::Bits wanted : {400, 1500, 4000}) {
    const BigFloat::Bits bits = deep::OrbitSource::bits_for(wanted);
    const BigComplex tiny = random_point({-1, 1}, bits);
    expect_mpfrs_orbit({(tiny.re * 0x1p-200 - 1.0).with_bits(bits), tiny.im * 0x1p-200}, 8);
    expect_mpfrs_orbit(random_point({-2.1, 2.1}, bits), 4);
    expect_mpfrs_orbit(random_point({0.5, -0.6}, bits), 9);
    expect_mpfrs_orbit(random_point({1000, 0}, bits), 2);
    expect_mpfrs_orbit({BigFloat(-0.125, bits), BigFloat(0.75, bits)}, 20);  // its digits double at each step
  }
}

TEST(DigitSteppers, GiveTheSameDigitsOnEveryTargetAndNumberOfThreads) {
  for (const BigFloat::Bits bits : {3000, 5000, 7000, 10'000, 16'000, 42'000}) {
    const Digits c = deep::to_digits(random_point(in_the_set, bits));
    for (const std::int64_t target : simd_targets()) {
      const ScopedSimdTarget scoped(target);
      for (const int threads : {1, 2, 5})
        expect_exact_digits(*deep::make_transform_stepper(c, threads), c, 5);
    }
  }
}

TEST(DigitSteppers, SlowStayExactAtTheLongestOfEachDigitSize) {
  for (const BigFloat::Bits bits : {490'000, 3'400'000}) {
    const Digits c = deep::to_digits(random_point(in_the_set, bits));
    expect_exact_digits(*deep::make_transform_stepper(c, 2), c, 4);
  }
}

TEST(GpuDigitStepper, GivesTheSameDigits) {
  REQUIRE_GPU();
  expect_gpu_digits({21'000, 30'000, 42'000, 160'000, 490'000, 3'400'000}, 5);
  expect_mpfrs_orbit(random_point(in_the_set, deep::OrbitSource::bits_for(60'000)), 300,
                     {.gpu = [](const Digits& c) { return gpu::make_digit_stepper(gpu_device(), c); }});
}

TEST(DigitSteppers, LeaveAnUnsureStepToIntegers) {
  const Digits c = worst_digits();
  Digits z = c;
  std::array<deep::FloatExp64, 2> values{};
  EXPECT_EQ(deep::make_transform_stepper(c, 2)->advance(z, values, 3), 0U);
  EXPECT_TRUE(z.re == c.re && z.im == c.im);

  const auto big = [&](const std::vector<double>& digits) {
    return deep::from_balanced(std::vector<std::int64_t>(digits.begin(), digits.end()), c.shape.digit_bits, 0)
        .with_bits(c.shape.fraction_bits());
  };
  expect_mpfrs_orbit({big(c.re), big(c.im)}, 4);
}

}  // namespace
}  // namespace warpbrot::test
