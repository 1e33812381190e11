// Counts, geometry and estimates against answers that owe nothing to the product's code.
#include <cmath>
#include <limits>
#include <set>

#include "model/geometry.h"
#include "render/pipeline.h"
#include "tests/support/oracle.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

View turned(View view, double degrees, bool flip) {
  view.rotation = degrees;
  view.flip = flip;
  return view;
}

class Maths : public EachBackend {
 protected:
  static Field field_of(const View& view, Channels channels = Channels::tracked()) {
    return iterate(engine(), view, whole(view), method(), channels);
  }

  static void expect_oracles_counts(const View& view, Precision precision = Precision::f64) {
    SCOPED_TRACE(describe(view));
    constexpr int stride = 17;
    const Patch patch{3, 5, view.width / stride, view.height / stride, stride};
    const Field field = iterate(engine(), view, patch, method(precision), Channels());
    Oracle oracle(view);
    std::size_t unstable = 0;
    for (int row = 0; row < patch.height; ++row) {
      for (int column = 0; column < patch.width; ++column) {
        const int x = patch.x + column * stride;
        const int y = patch.y + row * stride;
        const std::uint64_t actual = field.count[row * patch.width + column];
        const std::uint64_t expected = oracle.count(x, y);
        if (actual == expected) continue;
        ASSERT_FALSE(oracle.is_stable(x, y))
            << "(" << x << ", " << y << ") is " << actual << ", not " << expected;
        ++unstable;
      }
    }
    EXPECT_LT(unstable, patch.size() / 10);
    EXPECT_GT(std::set(field.count.begin(), field.count.end()).size(), 10U)
        << "the view is too plain to tell";
  }
};

INSTANTIATE_FOR_EACH_BACKEND(Maths);

TEST_P(Maths, HomeMatchesTheOracle) {
  expect_oracles_counts(scene_view("home", 400, 301));
  expect_oracles_counts(scene_view("home", 400, 301), Precision::f32);
}

TEST_P(Maths, SeahorseMatchesTheOracle) {
  expect_oracles_counts(scene_view("seahorse", 301, 240));
}

TEST_P(Maths, SpiralMatchesTheOracle) {
  expect_oracles_counts(scene_view("spiral", 240, 301));
}

TEST_P(Maths, RotatedAndFlippedViewsMatchTheOracle) {
  const View view = scene_view("seahorse", 300, 200, 1000);
  expect_oracles_counts(turned(view, 33.5, false));
  expect_oracles_counts(turned(view, 0, true));
  expect_oracles_counts(turned(view, -110, true));
}

TEST_P(Maths, TheDiscAtMinusOneIsRoundAtAnyAspectRatio) {
  for (const Size size : {Size{121, 121}, {361, 121}, {81, 241}}) {
    View view = scene_view("home", size.width, size.height, 2000);
    view.re = Decimal("-1");
    view.zoom = Decimal("2");
    view.rotation = 40;  // so that neither axis runs on into a bulb
    const Field field = field_of(view, Channels());
    const auto run_from_centre = [&](int right, int down) {
      int steps = 0;
      while (field.count.at((size.height / 2 + steps * down) * size.width + size.width / 2 + steps * right) ==
             view.iterations)
        ++steps;
      return steps;
    };
    const double radius = size.height / 8.0;  // a quarter, in a view that is 2 high
    EXPECT_NEAR(run_from_centre(1, 0), radius + 0.5, 1) << describe(view);
    EXPECT_NEAR(run_from_centre(-1, 0), radius + 0.5, 1) << describe(view);
    EXPECT_NEAR(run_from_centre(0, 1), radius + 0.5, 1) << describe(view);
    EXPECT_NEAR(run_from_centre(0, -1), radius + 0.5, 1) << describe(view);
  }
}

TEST_P(Maths, PlusIIsUpUnlessFlipped) {
  // Three rows, at 2i, i and 0.
  View view = point_view("0", "1", 100);
  view.zoom = Decimal("1.33333333333333333333333333333333333333333333");
  view.height = 3;
  EXPECT_THAT(field_of(view).count, ElementsAre(testing::Lt(10U), 100U, 100U));
  EXPECT_THAT(field_of(turned(view, 0, true)).count, ElementsAre(100U, 100U, testing::Lt(10U)));
}

TEST_P(Maths, DistanceFromTheTipIsTwiceTheTrueOneInPixels) {
  for (const char* zoom : {"1", "1e4"}) {
    View view = point_view("-2.001", "0", 1000);
    view.zoom = Decimal(zoom);
    const double spacing = 4 / view.zoom.to_double();
    const Field field = field_of(view);
    EXPECT_NEAR(field[Channel::distance_x][0] * spacing, -0.002, 1e-5);
    EXPECT_EQ(field[Channel::distance_y][0], 0);
  }
}

TEST_P(Maths, DistancePointsToWhereSmoothCountsFall) {
  View view = point_view("-0.4", "0.9", 1000);
  view.zoom = Decimal("2000");
  view.width = view.height = 3;
  for (const View& each : {view, turned(view, 50, false), turned(view, 0, true), turned(view, 130, true)}) {
    const Field field = field_of(each);
    const auto smooth = [&](int at) {
      return static_cast<double>(field.count[at]) + field[Channel::fraction][at];
    };
    const double right = smooth(3) - smooth(5);
    const double up = smooth(7) - smooth(1);
    const double cosine = (right * field[Channel::distance_x][4] + up * field[Channel::distance_y][4]) /
                          std::hypot(right, up) /
                          std::hypot(field[Channel::distance_x][4], field[Channel::distance_y][4]);
    EXPECT_GT(cosine, 0.999) << describe(each);
  }
}

TEST_P(Maths, SmoothCountsHaveNoStepBetweenBands) {
  // The real axis from 0.3 to 1.3.
  View view = point_view("0.8", "0", 1000);
  view.zoom = Decimal("16000");
  view.width = 4000;
  const Field field = field_of(view, Channels(Channel::fraction));
  ASSERT_GT(field.count.front(), field.count.back() + 5);
  for (int x = 1; x < view.width; ++x) {
    const double fall = static_cast<double>(field.count[x - 1] - field.count[x]) +
                        field[Channel::fraction][x - 1] - field[Channel::fraction][x];
    ASSERT_THAT(fall, AllOf(testing::Gt(0), testing::Lt(0.05))) << "at " << x;
  }
}

TEST_P(Maths, InteriorSamplesHaveNoFractionOrDistance) {
  const View view = scene_view("interior", 9, 5, 100);
  Field expected(view.width, view.height, Channels::tracked());
  expected.count.assign(expected.count.size(), view.iterations);
  EXPECT_EQ(first_difference(field_of(view), expected), "");
}

template <typename T>
void expect_points_rounded_once(const View& view, Precision precision) {
  const auto allowed = [](T value) {
    const T size = std::abs(value);
    const double last_place = std::nextafter(size, std::numeric_limits<T>::infinity()) - size;
    // The grid's remainder has a rounding error of its own, far below the last place of 1.
    return last_place / 2 + std::numeric_limits<T>::epsilon() / 1024.0;
  };
  const PatchGrid<T> points(make_grid(view, precision), whole(view));
  Oracle oracle(view);
  for (int row = 0; row < view.height; row += 3) {
    for (int column = 0; column < view.width; column += 3) {
      const Complex<T> c = points.point(column, row);
      const Complex<double> error = oracle.error(column, row, {c.re, c.im});
      ASSERT_LE(error.re, allowed(c.re)) << column << ", " << row << ' ' << describe(view);
      ASSERT_LE(error.im, allowed(c.im)) << column << ", " << row << ' ' << describe(view);
    }
  }
}

TEST(GridPoints, AreTheExactValueRoundedOnce) {
  for (const char* scene : {"home", "seahorse", "spiral"}) {
    const View view = scene_view(scene, 100, 61);
    for (const View& each : {view, turned(view, 33.5, false), turned(view, 90, true)}) {
      expect_points_rounded_once<float>(each, Precision::f32);
      expect_points_rounded_once<double>(each, Precision::f64);
    }
  }
}

TEST(GridPoints, PutTheMiddleOfAnOddHeightExactlyOnTheRealAxis) {
  const View view = scene_view("home", 1001, 999);
  for (const View& each : {view, turned(view, 180, false)}) {
    EXPECT_EQ(PatchGrid<float>(make_grid(each, Precision::f32), whole(each)).point(7, 499).im, 0);
    EXPECT_EQ(PatchGrid<double>(make_grid(each, Precision::f64), whole(each)).point(7, 499).im, 0);
  }
}

TEST(PortableLog2, MatchesTheLibrary) {
  for (int step = -12000; step <= 12000; ++step) {
    const auto value = static_cast<float>(std::exp2(step * 0.01003));
    const double exact = std::log2(static_cast<double>(value));
    ASSERT_NEAR(portable_log2(value), exact, 2e-7 * std::max(1.0, std::abs(exact))) << value;
  }
  for (int power = -126; power <= 127; ++power) ASSERT_EQ(portable_log2(std::ldexp(1.0F, power)), power);
}

}  // namespace
}  // namespace warpbrot::test
