// Julia sets, higher powers, the Burning Ship and the Tricorn, against MPFR and against each other.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <set>

#include "deep/grid_maker.h"
#include "deep/minibrot.h"
#include "fractal/trackers.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"
#include "simt/kernel_model.h"
#include "tests/support/oracle.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

constexpr std::array perturbed_precisions{Precision::perturbed, Precision::perturbed_floatexp,
                                          Precision::perturbed_f32x2};

// -2^(1 / (power - 1)) for an even power: the set's tip, whose orbit lands on a repelling point.
std::string tip_of(int power, long digits) {
  BigFloat tip(2.0, 4 * digits);
  mpfr_rootn_ui(tip.get(), tip.get(), power - 1, MPFR_RNDN);
  return (-tip).to_digits(digits).text();
}

class OtherFormulas : public EachBackend {
 protected:
  // In the precisions that `auto` takes with fast f64 and with slow. Returns how many counts it saw.
  static std::size_t expect_true_counts(const View& view) {
    Oracle oracle(view,
                  static_cast<mpfr_prec_t>(160 - log2_spacing(view) * (view.julia_re ? view.power : 1)));
    std::vector<Field> fields;
    for (const bool slow_f64 : {false, true})
      fields.push_back(iterate(engine(), view, whole(view),
                               method(choose_precision(view, {}, slow_f64).precision), Channels()));
    std::set<std::uint64_t> seen;
    for (int at = 0; at < view.width * view.height; ++at) {
      const int column = at % view.width;
      const int row = at / view.width;
      const std::uint64_t truth = oracle.count(column, row);
      seen.insert(truth);
      for (const Field& field : fields) {
        EXPECT_TRUE(field.count[at] == truth || !oracle.is_stable(column, row))
            << describe(view) << ": " << field.count[at] << " for " << truth << " at " << column << ", "
            << row;
      }
    }
    return seen.size();
  }

  static Field studied(const View& view, Precision precision, Channels channels,
                       const Texture& texture = {}) {
    Field field(view.width, view.height, channels_computed_for(channels));
    Progress progress;
    engine().run({method(precision),
                  whole(view),
                  {{GridMaker(view, precision, progress).grid(view), field.span()}},
                  std::nullopt,
                  texture},
                 progress);
    return field;
  }
};
INSTANTIATE_FOR_EACH_BACKEND(OtherFormulas);

TEST_P(OtherFormulas, HaveTheOraclesCounts) {
  for (View view : formula_views()) {
    view.iterations = 60;  // beyond which the ship's chaos outgrows any test of stability
    EXPECT_GT(expect_true_counts(view), 1U) << describe(view);
  }
  for (const View& view : deep_formula_views(9, 5)) EXPECT_GT(expect_true_counts(view), 1U) << describe(view);
}

TEST_P(OtherFormulas, HaveThemPastTheRangeOfDoublesSlow) {
  for (const std::string& settings : std::vector<std::string>{
           "formula=burning-ship re=-1.9 im=4e-401 zoom=1e400", "formula=tricorn re=-1.9 zoom=1e350",
           "formula=tricorn re=-2 zoom=1e350 escape-radius=2", "julia-re=0 julia-im=1 re=0 im=1 zoom=1e500",
           "power=16 zoom=1e400 re=" + tip_of(16, 430)})
    EXPECT_GT(expect_true_counts(view_with("iterations=3000 " + settings, 6, 4)), 2U) << settings;
}

TEST_P(OtherFormulas, HaveThemAtAJuliaSetsCriticalPointSlow) {
  for (const std::string& settings : std::vector<std::string>{
           "julia-re=0 julia-im=1 zoom=3e8", "julia-re=0 julia-im=1 zoom=1e200",
           "julia-re=0 julia-im=1 zoom=1e320", "power=16 zoom=100 julia-im=0 julia-re=" + tip_of(16, 99),
           "power=6 zoom=1e70 julia-im=0 julia-re=" + tip_of(6, 500)})
    EXPECT_GT(expect_true_counts(view_with("re=0 iterations=3000 " + settings, 6, 4)), 1U) << settings;
}

// The nearest double to this parameter changes the count.
TEST_P(OtherFormulas, KeepAJuliaParameterExact) {
  const View view =
      view_with("julia-re=0.250000000100000000001 julia-im=0 re=0.3 zoom=40 iterations=400000", 2, 1);
  EXPECT_TRUE(is_perturbed(choose_precision(view, {}).precision));
  const Field field = iterate(engine(), view, whole(view), method(Precision::perturbed), Channels());
  EXPECT_EQ(field.count[0], Oracle(view).count(0, 0));
  EXPECT_LT(field.count[0], view.iterations);
  EXPECT_EQ(choose_precision(scene_view("julia", 1000, 1000), {}).precision, Precision::f64);
}

TEST_P(OtherFormulas, GetOneFieldFromEveryDeepKernelAndTarget) {
  for (const View& view : deep_formula_views(19, 7)) {
    for (const Precision precision : perturbed_precisions) {
      const Field expected = reference_field(view, whole(view), precision);
      for (const KernelInfo& kernel : kernel_table) {
        if (kernel.backend != GetParam() || !kernel.is_general || kernel.kernel == Kernel::scalar) continue;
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

TEST_P(OtherFormulas, SkipMostStepsAtDepth) {
  for (const char* settings : {"formula=burning-ship re=-1.9 im=1e-30", "formula=tricorn re=-1.9",
                               "julia-re=0 julia-im=1 re=0 im=1"}) {
    View view = view_with(std::string("iterations=3000 zoom=1e200 ") + settings, 4, 4);
    if (view.family == Family::burning_ship) view.zoom = Decimal("1e60");
    Progress progress;
    const GridMaker grids(view, Precision::perturbed, progress);
    const Field moves = simt::moves_of(view, grids.grid(view), Precision::perturbed, engine(), progress);
    EXPECT_LT(2 * moves.count[0], reference_field(view, whole(view), Precision::perturbed).count[0])
        << settings;
  }
}

// ln|z| grows by the power in each step, so the smooth count falls by 1 / (distance ln power) along the
// distance.
TEST_P(OtherFormulas, HaveADistanceThatIsTheSlopeOfTheSmoothCount) {
  std::vector<View> views = deep_formula_views(2, 2);
  views.pop_back();  // it has counts of 0, which are not smooth
  for (const char* settings :
       {"formula=burning-ship re=-1.2 im=-0.9", "formula=tricorn power=3 re=0.9 im=0.1 rotate=40",
        "power=16 re=1.05 im=0.3", "julia-re=-1 julia-im=0.3 re=0.3 im=0.9 flip=true",
        "re=0.5 im=0.4 stretch=3 stretch-angle=20 flip=true"})
    views.push_back(view_with(std::string("zoom=1e4 ") + settings, 2, 2));
  for (View view : views) {
    // Into a corner, where it is smooth.
    const BigComplex corner = centre_of(view, centre_bits(view)) + plane_offset(view, {0.83, 0.61});
    view.re = corner.re.to_digits(120);
    view.im = corner.im.to_digits(120);
    for (const bool slow_f64 : {false, true}) {
      View near = view;
      // Until the set is a thousand pixels away.
      Field field;
      double distance = 0;
      for (int round = 0; round < 6 && !(distance > 300 && distance < 3000); ++round) {
        if (round > 0) near.zoom = (BigFloat(near.zoom, 64) * (1000 / std::max(distance, 1e-6))).to_digits(6);
        field = studied(near, choose_precision(near, {}, slow_f64).precision, Channels::tracked());
        distance = std::hypot(field[Channel::distance_x][0], field[Channel::distance_y][0]);
      }
      const auto fall_to = [&](int at) {
        const double fall = static_cast<double>(field.count[0]) - static_cast<double>(field.count[at]) +
                            (field[Channel::fraction][0] - field[Channel::fraction][at]);
        return fall * distance * std::log(view.power);
      };
      EXPECT_NEAR(fall_to(1), field[Channel::distance_x][0] / distance, 0.03) << describe(near);
      EXPECT_NEAR(-fall_to(2), field[Channel::distance_y][0] / distance, 0.03) << describe(near);
    }
  }
}

TEST_P(OtherFormulas, HaveTheirCyclesPeriodAndMultiplier) {
  struct Cycle {
    const char* settings;
    float period;
    double multiplier;
  };
  // A fixed point z has c = z - fold(z)^d, and the multiplier d |z|^(d-1).
  for (const Cycle& cycle : {Cycle{"power=3 re=0.273", 1, 0.27},
                             {"formula=tricorn re=0.25 im=0.32", 1, 2 * std::hypot(0.3, 0.2)},
                             {"formula=burning-ship re=-0.35 im=-0.32", 1, 2 * std::hypot(0.3, 0.2)},
                             {"julia-re=-0.9 julia-im=0 re=0.1 im=0.1", 2, 0.4}}) {
    const View view = view_with(cycle.settings, 1, 1);
    for (const Precision precision : {Precision::f64, Precision::perturbed_floatexp}) {
      const Sample sample = studied(view, precision, cycle_channels).span().read(0);
      EXPECT_EQ(sample[Channel::period], cycle.period) << cycle.settings;
      EXPECT_NEAR(sample[Channel::multiplier], cycle.multiplier, 2e-3) << cycle.settings;
    }
  }
}

TEST_P(OtherFormulas, HaveTheSameTexturesAcrossSkips) {
  for (const char* settings : {"formula=tricorn re=-1.9 im=0", "julia-re=0 julia-im=1 re=0 im=1"}) {
    // Doubles can still draw it, and it has skips.
    const View view = view_with(std::string("zoom=2e11 ") + settings, 4, 4);
    for (const Texture& texture : {Texture{TextureKind::stripes, 3}, Texture{TextureKind::trap}}) {
      const Field direct = studied(view, Precision::f64, Channel::texture, texture);
      const Field perturbed = studied(view, Precision::perturbed, Channel::texture, texture);
      EXPECT_THAT(perturbed[Channel::texture],
                  testing::Pointwise(testing::FloatNear(0.02F), direct[Channel::texture]))
          << settings;
    }
  }
}

TEST(OtherReferences, ServeOnlyTheirOwnSet) {
  const View view = view_with("julia-re=0 julia-im=1 re=0 im=1 zoom=1e30", 40, 30);
  Progress progress;
  const deep::Reference reference(view, progress);
  EXPECT_TRUE(reference.serves(view));
  for (const char* other :
       {"julia-re=1e-50", "julia-re=0 power=3", "julia-re=0 formula=tricorn", "julia-re=0 stretch=9"})
    EXPECT_FALSE(reference.serves(view_with(std::string("julia-im=1 re=0 im=1 zoom=1e30 ") + other, 40, 30)))
        << other;
}

TEST(Minibrots, AreFoundForEveryPower) {
  for (int power = 3; power <= highest_power; ++power) {
    // Round the slowest of a few points to escape, which is near the set's edge.
    View view = view_with(fmt::format("power={} re=0 im=0.01", power), 12, 12);
    std::vector<std::uint64_t> first = reference_field(view, whole(view), Precision::f64).count;
    std::ranges::replace(first, view.iterations, 0);
    const auto slowest = static_cast<int>(std::ranges::max_element(first) - first.begin());
    const int row = slowest / 12;
    const BigComplex edge = centre_of(view, 64) + plane_offset(view, {slowest % 12 - 5.5, row - 5.5});
    view.re = edge.re.to_digits(9);
    view.im = edge.im.to_digits(9);
    view.zoom = Decimal("10");
    Progress progress;
    const deep::Minibrot found = deep::find_minibrot(view, progress);
    View nucleus = found.view;
    nucleus.width = nucleus.height = 1;
    const Field field = [&] {
      Field cycle(1, 1, cycle_channels);
      shared_engine(Backend::cpu)
          .run({{Precision::perturbed},
                whole(nucleus),
                {{GridMaker(nucleus, Precision::perturbed, progress).grid(nucleus), cycle.span()}},
                std::nullopt},
               progress);
      return cycle;
    }();
    EXPECT_EQ(field[Channel::period][0], found.period) << power;
    EXPECT_LT(field[Channel::multiplier][0], 1e-3) << power;
    // A copy of the set is about two sizes wide.
    View around = found.view;
    around.width = around.height = 16;
    const std::vector<std::uint64_t> counts =
        reference_field(around, whole(around), choose_precision(around, {}).precision).count;
    const auto inside = std::ranges::count(counts, around.iterations);
    EXPECT_TRUE(inside > 15 && inside < 90) << power << ": " << inside;
  }
}

TEST(Minibrots, AreNeverBulbsInAnyPower) {
  for (int power = 3; power <= highest_power; ++power) {
    // The nucleus of a bulb of period 2, which is far smaller than the view.
    const std::complex<double> nucleus = std::polar(1.0, std::numbers::pi / (power - 1));
    const View view = view_with(
        fmt::format("power={} re={} im={} zoom=0.5", power, nucleus.real(), nucleus.imag()), 50, 50);
    Progress progress;
    EXPECT_GT(deep::find_minibrot(view, progress).period, 2U) << power;
  }
}

}  // namespace
}  // namespace warpbrot::test
