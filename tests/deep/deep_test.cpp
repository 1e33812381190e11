// Perturbed views, against MPFR and against each other.
#include <array>
#include <complex>
#include <numbers>
#include <optional>
#include <random>
#include <set>
#include <utility>

#include "deep/minibrot.h"
#include "fractal/deep_pixel.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"
#include "render/verify.h"
#include "tests/deep/views.h"
#include "tests/support/engines.h"
#include "tests/support/oracle.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

constexpr std::array deep_precisions{Precision::perturbed, Precision::perturbed_floatexp,
                                     Precision::perturbed_f32x2};

class Deep : public EachBackend {
 protected:
  static Field counts(const View& view, Precision precision) {
    return iterate(engine(), view, whole(view), method(precision), Channels());
  }

  // In the automatic precision and in pairs of floats. Only chaotic pixels may differ, and few of them.
  static void expect_exact(const View& view, int every = 5) {
    SCOPED_TRACE(describe(view).substr(0, 300));
    Oracle oracle(view, centre_bits(view));
    const std::array fields{counts(view, choose_precision(view, std::nullopt).precision),
                            counts(view, choose_precision(view, Precision::f32x2).precision)};
    int equal = 0;
    int checked = 0;
    for (int i = 0; i < view.width * view.height; i += every) {
      const int row = i / view.width;
      const std::uint64_t truth = oracle.count(i % view.width, row);
      for (const Field& field : fields) {
        ++checked;
        equal += field.count[i] == truth ? 1 : 0;
        EXPECT_TRUE(field.count[i] == truth || !oracle.is_stable(i % view.width, row))
            << i << ": " << field.count[i] << " for " << truth;
      }
    }
    EXPECT_GT(equal, checked * 3 / 4);
  }
};

TEST_P(Deep, MatchesMpfrOnBothSidesOfEachChangeOfNumberType) {
  std::set<Precision> met;
  for (const char* zoom : {"1e9", "2e9", "2e11", "4e11", "2e282", "4e282", "1e400"}) {
    View view = at("0", "1", zoom, 3000);
    view.rotation = 25;
    view.flip = true;
    met.insert(choose_precision(view, std::nullopt).precision);
    met.insert(choose_precision(view, Precision::f32x2).precision);
    expect_exact(view);
  }
  EXPECT_EQ(met.size(), precisions.size() - 1);
}

TEST_P(Deep, MatchesMpfrAtTheTipAndWhereTheCentreEscapesEarly) {
  expect_exact(at("-2", "0", "1e60", 1000));
  expect_exact(at("-2.000000000000000000000000000001", "0", "1e30", 1000));
  expect_exact(at("0.3", "0.6", "1e40", 1000));
  expect_exact(at("1000", "0", "1e400", 10));
}

TEST_P(Deep, MatchesMpfrAtBenchmarkPlacesAndOnAMinibrot) {
  expect_exact(scene_view("kf-1e14", 32, 18));
  expect_exact(scene_view("kf-5e113", 32, 18), 47);
  View minibrot = minibrot_of(scene_view("kf-1e14", 21, 14));
  minibrot.iterations = 20'000;
  expect_exact(minibrot);
  minibrot.escape_radius = 2;
  expect_exact(minibrot, 11);
}

TEST_P(Deep, MatchesMpfrWhereTheCentresOrbitMeetsTheEscapeRadius) {
  for (const auto& [re, im, radius] :
       {std::tuple{"-2", "0", 2}, {"1", "0", 5}, {"1", "0", 26}, {"0", "2", 2}}) {
    for (const char* zoom : {"1e8", "1e13", "1e50"}) {
      View view = at(re, im, zoom, 200);
      view.width = 20;  // in a middle column, only the square of a pixel's offset would decide
      view.escape_radius = radius;
      expect_exact(view, 7);
    }
  }
}

TEST_P(Deep, SlowTheCuspOfAMinibrotUsesItsPeriod) {
  View view = at("-1.7500000008", "0", "1e10", 300'000);
  view.width = 80;
  Progress progress;
  const deep::Reference reference(view, progress);
  EXPECT_EQ(reference.ending(), deep::Ending::far_period);
  EXPECT_EQ(reference.length(), 3);
  expect_exact(view, 79);
}

TEST_P(Deep, SlowAFarPeriodMayBeLong) {
  // 1e-5 of its size outside the cusp of kf-1e14's minibrot, whose period the orbit then repeats a thousand
  // times. The nucleus is 25 million pixels away.
  const View view = at("-1.75981713080484791658345281640090999", "-0.0125933107997496573296858537908659736",
                       "7e26", 300'000);
  Progress progress;
  const deep::Reference reference(view, progress);
  EXPECT_EQ(reference.ending(), deep::Ending::far_period);
  EXPECT_EQ(reference.length(), 252);
  const Field field = counts(view, Precision::perturbed);
  EXPECT_THAT(field.count, testing::Each(testing::Gt(250'000U)));
  EXPECT_GT(std::set(field.count.begin(), field.count.end()).size(), 10U);
  expect_exact(view, 23);
}

// Beside a cusp or in the neck of a bulb, where an orbit crawls for about `steps` steps. A row of pixels runs
// along the channel, and its counts change by a few from each to the next.
View channel_view(std::mt19937& random, double steps) {
  using std::numbers::pi;
  std::complex<double> root = 0.25;
  std::complex<double> along = 1;
  double away = pi * pi / (steps * steps);
  if (const unsigned kind = random() % 6; kind == 0) {
    away /= 5;
    root = {-1.75, away / steps / 10};  // on the axis, nothing would ever escape
  } else if (kind == 1) {
    root = -1.25;
    along = {0, 1};
    away = pi / (2 * steps);
  } else if (kind > 3) {
    const unsigned q = 2 + random() % 4;
    const std::complex<double> turn = std::polar(1.0, 2 * pi * (random() % 2 == 0 ? 1 : q - 1) / q);
    root = turn / 2.0 - turn * turn / 4.0;
    along = std::complex<double>(0, 1) * (turn - turn * turn) / std::abs(turn - turn * turn);
    away = 2 * pi / (q * steps);
  }
  const auto coordinate = [&](double start, double direction) {
    return (BigFloat(start, 128) + away * direction).to_places(30);
  };
  return {.re = coordinate(root.real(), along.real()),
          .im = coordinate(root.imag(), along.imag()),
          .zoom = BigFloat(steps / away).to_digits(3),
          .width = 1001,
          .height = 1,
          .rotation = std::arg(along) * 180 / pi,
          .iterations = static_cast<std::uint64_t>(4 * steps)};
}

TEST_P(Deep, SlowMatchesMpfrInLongNeutralPassages) {
  std::mt19937 random(12);
  int escaped = 0;
  for (int place = 0; place < 14; ++place) {
    const View view = channel_view(random, 50'000.0 + static_cast<double>(random() % 250'000));
    SCOPED_TRACE(describe(view));
    Oracle oracle(view, 128);
    for (const int column : {static_cast<int>(random() % 100), 900 + static_cast<int>(random() % 100)}) {
      const std::uint64_t truth = oracle.count(column, 0);
      ASSERT_GT(truth, 20'000U);
      escaped += truth < view.iterations ? 1 : 0;
      for (const Precision precision : deep_precisions) {
        const Field pixel = iterate(engine(), view, {column, 0, 1, 1}, method(precision), Channels());
        EXPECT_TRUE(pixel.count[0] == truth || !oracle.is_stable(column, 0))
            << column << ": " << pixel.count[0] << " for " << truth << " in " << info(precision).name;
      }
    }
  }
  EXPECT_GT(escaped, 20);
}

TEST_P(Deep, EveryKernelAndTargetGivesTheSameField) {
  View minibrot = minibrot_of(scene_view("kf-1e14", 33, 7));
  minibrot.iterations = 30'001;
  for (const View& view : {scene_view("kf-1e14", 70, 37), minibrot, scene_view("kf-1e14", 1, 1, 1),
                           scene_view("kf-1e14", 5, 3, 253), scene_view("home", 33, 17, 100)}) {
    for (const Precision precision : deep_precisions) {
      const Field expected = reference_field(view, whole(view), precision);
      for (const KernelInfo& kernel : kernel_table) {
        if (kernel.backend != GetParam() || !kernel.is_general) continue;
        for (const std::int64_t target :
             kernel.kernel == Kernel::simd ? simd_targets() : std::vector<std::int64_t>{0}) {
          const ScopedSimdTarget scoped(target);
          for (const Channels channels : {Channels(), Channels::tracked()}) {
            const Method how{precision, kernel.kernel, true};
            EXPECT_EQ(first_difference(iterate(engine(), view, whole(view), how, channels), expected), "")
                << describe(view) << describe(how, channels);
          }
        }
      }
    }
  }
}

TEST_P(Deep, DensePlacesTakeTheScalarKernelsMoves) {
  View view = scene_view("home", 19, 5, 40'001);
  view.re = Decimal("-1.40115518909205060052382685");  // the Feigenbaum point
  view.zoom = Decimal("1e8");
  Method how = method(Precision::perturbed);
  for (const bool counts_moves : {false, true}) {
    how.counts_moves = counts_moves;
    Method scalar = how;
    scalar.kernel = Kernel::scalar;
    const Channels channels = counts_moves ? Channels() : Channels::tracked();
    const Field expected = iterate(shared_engine(Backend::cpu), view, whole(view), scalar, channels);
    for (const std::int64_t target :
         GetParam() == Backend::cpu ? simd_targets() : std::vector<std::int64_t>{0}) {
      const ScopedSimdTarget scoped(target);
      EXPECT_EQ(first_difference(iterate(engine(), view, whole(view), how, channels), expected), "")
          << target;
    }
  }
}

TEST_P(Deep, ShadesAsTheDirectKernelsDo) {
  const View view = scene_view("spiral", 40, 30);
  const Field direct = iterate(engine(), view, whole(view), method(), Channels::tracked());
  for (const Precision precision : deep_precisions) {
    const Field field = iterate(engine(), view, whole(view), method(precision), Channels::tracked());
    int compared = 0;
    for (std::size_t i = 0; i < field.count.size(); ++i) {
      const float distance = std::hypot(direct[Channel::distance_x][i], direct[Channel::distance_y][i]);
      if (distance < 0.05F) continue;
      ++compared;
      EXPECT_NEAR(field.count[i] + double{field[Channel::fraction][i]},
                  direct.count[i] + double{direct[Channel::fraction][i]}, 0.01);
      EXPECT_LT(std::hypot(field[Channel::distance_x][i] - direct[Channel::distance_x][i],
                           field[Channel::distance_y][i] - direct[Channel::distance_y][i]),
                0.02 * distance);
    }
    EXPECT_GT(compared, 100);
  }
}

TEST_P(Deep, InteriorIsProvedUnderALimitPast32Bits) {
  View view = minibrot_of(scene_view("kf-1e14", 20, 14));
  const Field low = counts(view, Precision::perturbed);
  const std::uint64_t low_limit = std::exchange(view.iterations, 1'000'000'000'000);
  const Field high = counts(view, Precision::perturbed);
  EXPECT_GT(std::count(high.count.begin(), high.count.end(), view.iterations), 10);
  for (std::size_t i = 0; i < low.count.size(); ++i)
    EXPECT_EQ(std::min(high.count[i], low_limit), low.count[i]);
}

TEST_P(Deep, SlowTheFractionSurvivesCountsPast24Bits) {
  const View view = minibrot_of(scene_view("kf-1e50", 120, 120));
  const Field field =
      iterate(engine(), view, whole(view), method(Precision::perturbed), Channels(Channel::fraction));
  std::set<float> fractions;
  for (std::size_t i = 0; i < field.count.size(); ++i) {
    if (field.count[i] > 1 << 24 && field.count[i] < view.iterations)
      fractions.insert(field[Channel::fraction][i]);
  }
  EXPECT_GT(fractions.size(), 5U);
}

TEST_P(Deep, SlowZoom1e50000FollowsTheSpiralAtI) {
  // Near i the set repeats itself, two steps later for each factor of |4 + 4i|, and eight such turn it right
  // round.
  const Field shallow = counts(at("0", "1", "1e30", 1000), Precision::perturbed);
  constexpr int cycles = 8 * 8300;
  const Decimal zoom = (BigFloat(Decimal("1e30"), 128) * power_of_two(2.5 * cycles)).to_digits(20);
  ASSERT_TRUE(zoom.above_power_of_ten(50000));
  const Field deep = counts(at("0", "1", zoom.text(), 200'000), Precision::perturbed_floatexp);
  for (std::size_t i = 0; i < deep.count.size(); ++i)
    EXPECT_EQ(deep.count[i] - shallow.count[i], 2U * cycles);
}

INSTANTIATE_FOR_EACH_BACKEND(Deep);

#if WARPBROT_HAS_CUDA
TEST(GpuDeep, ShortPassesGiveTheSameField) {
  REQUIRE_GPU();
  for (const Precision precision : deep_precisions) {
    for (const View& view : {scene_view("kf-1e14", 33, 21), scene_view("spiral", 33, 21, 3000)}) {
      for (const Kernel kernel : {Kernel::divergent, Kernel::fast}) {
        int launches = 0;
        const Field field = iterate_in_passes(view, whole(view), {precision, kernel, true},
                                              Channels::tracked(), {nullptr, 1e-9, [&] { ++launches; }});
        EXPECT_EQ(first_difference(field, reference_field(view, whole(view), precision)), "");
        EXPECT_GT(launches, 3);
      }
    }
  }
}
#endif

// Follows some pixels step by step, and offers each block to take_whole_block() too.
template <typename N>
void expect_blocks_to_equal_steps(const View& view, Precision precision) {
  Progress progress;
  const Grid grid = GridMaker(view, precision, progress).grid(view);
  using Maths = Perturbation<N, Mandelbrot, Derivative>;
  const Maths maths(grid, whole(view), grid.tables->on_host<N>(progress), false);
  int offered = 0;
  int taken = 0;
  for (int i = 0; i < view.width * view.height; ++i) {
    DeepPixel<Maths> pixel;
    pixel.begin(maths, i % view.width, i / view.width);
    while (pixel.running) {
      DeepPixel<Maths> at_once = pixel;
      const Skip skip = pixel.best_skip(maths);
      const bool is_offered = Maths::has_blas(pixel.m) && (!skip || skip.by_series);
      offered += is_offered ? 1 : 0;
      if (!is_offered || !at_once.move_by_whole_block(maths)) {
        pixel.take_move(maths);
        continue;
      }
      ++taken;
      at_once.arrive(maths, at_once.m + block_steps);
      for (int step = 0; step < block_steps; ++step) pixel.step(maths);
      ASSERT_TRUE(at_once.m == pixel.m && identical(at_once.offset.dz, pixel.offset.dz) &&
                  identical(at_once.offset.state, pixel.offset.state))
          << describe(view) << " at " << pixel.m;
    }
  }
  EXPECT_GT(taken, offered * 0.7) << describe(view);
}

TEST(WholeBlock, IsItsSingleStepsToTheLastBit) {
  expect_blocks_to_equal_steps<Complex<double>>(scene_view("kf-1e50", 9, 7), Precision::perturbed);
  for (const char* scene : {"kf-1e14", "kf-1e50", "kf-4e533", "spiral"}) {
    expect_blocks_to_equal_steps<FloatExp<double>>(scene_view(scene, 15, 11), Precision::perturbed_floatexp);
    expect_blocks_to_equal_steps<FloatExp<FloatPair>>(scene_view(scene, 15, 11), Precision::perturbed_f32x2);
  }
}

TEST(Minibrot, HasTheKnownPeriodNucleusAndSize) {
  Progress progress;
  const deep::Minibrot three = deep::find_minibrot(at("-1.76", "0.001", "20", 1000), progress);
  EXPECT_EQ(three.period, 3U);
  EXPECT_NEAR(three.view.re.to_double(), -1.7548776662466927, 1e-15);
  EXPECT_NEAR(three.size.to_double(), 0.0190355159, 1e-9);
  const deep::Minibrot four = deep::find_minibrot(at("-0.157", "1.033", "40", 1000), progress);
  EXPECT_EQ(four.period, 4U);
  EXPECT_NEAR(four.view.im.to_double(), 1.0322471089228318, 1e-15);
  EXPECT_NEAR(four.size.to_double(), std::hypot(0.0069177953, 0.0049094807), 1e-9);
  EXPECT_THAT(message_from<Error>([] { minibrot_of(at("0", "0", "100", 100)); }), HasSubstr("no minibrot"));
}

TEST(Verify, PassesARightPictureAndCatchesACoarseOne) {
  Progress progress;
  for (const std::optional<Precision> precision :
       {std::optional<Precision>(), std::optional(Precision::f32)}) {
    const Recipe recipe{scene_view("kf-1e14", 50, 40), {}, 1, precision};
    const Verification result = verify_pixels(
        recipe.view, make_plan(recipe, {.backend = Backend::cpu, .kernel = {}}, progress), 40, 2, progress);
    EXPECT_EQ(result.checked, 40);
    EXPECT_EQ(result.wrong == 0, !precision);
  }
}

TEST(AutomaticIterations, SlowSayWhenTheyGiveUp) {
  Progress progress;
  Recipe cusp{at("0.25", "0", "1e20", 1), {}, 1, std::nullopt};
  EXPECT_THAT(choose_iterations(cusp, {.backend = {}, .kernel = {}, .cache = false}, progress),
              testing::Optional(HasSubstr("within 65536000 iterations")));
  EXPECT_EQ(cusp.view.iterations, 1000U);
  Recipe proved{at("-0.749", "0", "1e20", 1), {}, 1, std::nullopt};
  EXPECT_EQ(choose_iterations(proved, {}, progress), std::nullopt);
}

TEST(AutomaticIterations, LeaveNoFalseBlackAtDepth) {
  Progress progress;
  Recipe recipe{scene_view("kf-5e113", 40, 30, 1), {}, 1, std::nullopt};
  choose_iterations(recipe, {}, progress);
  const Field field = iterate(shared_engine(Backend::cpu), recipe.view, whole(recipe.view),
                              {Precision::perturbed}, Channels());
  EXPECT_EQ(std::count(field.count.begin(), field.count.end(), recipe.view.iterations), 0);
}

}  // namespace
}  // namespace warpbrot::test
