// A formula is written once. These run that one text in each number type; the kernels' tests add SIMD.
#include "fractal/formulas.h"

#include <complex>

#include "deep/big_orbit.h"
#include "fractal/orbit.h"
#include "model/geometry.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using Plain = std::complex<double>;

Plain plain(Complex<double> z) {
  return {z.re, z.im};
}
Plain plain(Complex<float> z) {
  return {z.re, z.im};
}
Plain plain(Complex<FloatPair> z) {
  return {double{z.re.high} + z.re.low, double{z.im.high} + z.im.low};
}
Plain plain(const BigComplex& z) {
  return {z.re.to_double(), z.im.to_double()};
}
template <typename T>
Plain plain(FloatExp<T> z) {
  return plain(unscaled(z));
}

template <typename N>
N number(Plain z) {
  using T = PartOf<N>;
  if constexpr (std::is_same_v<N, BigComplex>) {
    return {BigFloat(z.real(), 200), BigFloat(z.imag(), 200)};
  } else if constexpr (std::is_same_v<N, Complex<T>>) {
    return {static_cast<T>(z.real()), static_cast<T>(z.imag())};
  } else {
    return narrowed_to<N>({z.real(), z.imag(), 0});
  }
}

template <typename N>
class InEachNumberType : public testing::Test {};
using NumberTypes = testing::Types<Complex<float>, Complex<double>, Complex<FloatPair>, FloatExp<double>,
                                   FloatExp<FloatPair>, BigComplex>;
TYPED_TEST_SUITE(InEachNumberType, NumberTypes, );

TYPED_TEST(InEachNumberType, MandelbrotStepsAndPerturbsAsItsDefinitionSays) {
  const double tolerance = std::is_same_v<TypeParam, Complex<float>> ? 1e-6 : 1e-13;
  const auto n = number<TypeParam>;
  const Plain z(0.3, -1.1), c(-0.7, 0.2), dz(0.01, 0.02), dc(-0.003, 0.001);
  EXPECT_LT(std::abs(plain(Mandelbrot::step(n(z), n(c))) - (z * z + c)), tolerance);
  EXPECT_LT(std::abs(plain(Mandelbrot::derivative(n(z))) - 2.0 * z), tolerance);
  const Plain difference = (z + dz) * (z + dz) + dc - z * z;
  EXPECT_LT(std::abs(plain(Mandelbrot::perturbed_step(n(z), n(z + dz), n(dz), n(dc))) - difference),
            tolerance);
}

Plain defined_step(Formula formula, Plain z, Plain c) {
  if (formula.family == Family::burning_ship) z = {std::abs(z.real()), std::abs(z.imag())};
  return std::pow(formula.family == Family::tricorn ? std::conj(z) : z, formula.power) + c;
}

TEST(Formulas, StepAsTheirDefinitionsSayInEachType) {
  const Plain c(-0.7, 0.2);
  for (const Family family : {Family::mandelbrot, Family::burning_ship, Family::tricorn}) {
    for (int power = 2; power <= highest_power; ++power) {
      for (const Plain z : {Plain(0.3, -0.9), Plain(-0.8, 0.4), Plain(-0.5, -0.7)}) {
        const Formula formula{family, power};
        const Plain expected = defined_step(formula, z, c);
        with_other_formula(formula, [&](auto map) {
          EXPECT_LT(
              std::abs(plain(map.step(number<Complex<double>>(z), number<Complex<double>>(c))) - expected),
              1e-14);
          EXPECT_LT(std::abs(plain(map.step(number<Complex<FloatPair>>(z), number<Complex<FloatPair>>(c))) -
                             expected),
                    1e-12);
        });
        deep::BigOrbit big(formula, number<BigComplex>(c), number<BigComplex>(z));
        big.step();
        EXPECT_LT(std::abs(plain(big.z()) - expected), 1e-14) << set_name(formula);
      }
    }
  }
}

TEST(BigOrbit, ItsTunedStepAgreesWithTheFormula) {
  const auto c = number<BigComplex>({-0.12, 0.74});
  deep::BigOrbit tuned(Formula(), c);
  auto z = number<BigComplex>(0);
  for (int n = 0; n < 100; ++n) {
    tuned.step();
    z = Mandelbrot::step(z, c);
  }
  EXPECT_LT(std::abs(plain(BigComplex{z.re - tuned.z().re, z.im - tuned.z().im})), 1e-55);
  EXPECT_GT(std::abs(plain(z)), 0.1);
}

}  // namespace
}  // namespace warpbrot::test
