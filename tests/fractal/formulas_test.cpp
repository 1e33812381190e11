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

TEST(Trackers, TwoAtOnceGiveWhatEachGivesAlone) {
  const View view = scene_view("home", 8, 8);
  const PatchGrid<double> points(make_grid(view, Precision::f64), {0, 0, 8, 8});
  const auto measured = [&]<typename Tracker>(Tracker /*tracker*/) {
    Orbit<double, Tracker> orbit{};
    while (within(orbit.z, points.squared_radius))
      orbit = stepped<Mandelbrot>(orbit, {0.4, 0.3}, points.pixel);
    return Tracker::measure(orbit.z, orbit.tracked(), points);
  };
  const Sample alone = measured(Derivative());
  EXPECT_NE(alone[Channel::distance_x], 0);
  EXPECT_EQ(measured(Both<Derivative, Untracked>()), alone);
  EXPECT_EQ(measured(Both<Untracked, Derivative>()), alone);
}

TEST(BigOrbit, ItsTunedStepAgreesWithTheFormula) {
  const auto c = number<BigComplex>({-0.12, 0.74});
  deep::BigOrbit tuned(Formula::mandelbrot, c);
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
