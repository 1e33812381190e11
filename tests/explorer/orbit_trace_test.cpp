#include "explorer/orbit_trace.h"

#include "render/pipeline.h"
#include "render/precision_choice.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using explorer::orbit_at;

TEST(OrbitTrace, StartsAtThePointAndEndsBeyondTheRadius) {
  const auto orbit = orbit_at(point_view("1", "0", 100), {0.5, 0.5}, 100);
  std::vector<double> real_parts(orbit.size());
  std::ranges::transform(orbit, real_parts.begin(), [](Complex<double> z) { return z.re; });
  EXPECT_THAT(real_parts, ElementsAre(1, 2, 5, 26, 677));
  EXPECT_EQ(orbit_at(point_view("-1", "0", 100), {0.5, 0.5}, 7).size(), 7U);
  EXPECT_EQ(orbit_at(point_view("-1", "0", 100), {0.5, 0.5}, 500).size(), 100U);
  EXPECT_THAT(orbit_at(point_view("-1", "0", 100), {0.5, 0.5}, -1), IsEmpty());
}

TEST(OrbitTrace, IsAsLongAsThePixelsCountInAnyFormulaAndAtDepth) {
  // Longer orbits of the ship are chaotic, and the doubles that count them go astray.
  for (const char* settings : {"formula=burning-ship iterations=100", "formula=tricorn power=3",
                               "julia-re=-0.8 julia-im=0.156 re=0 rotate=30", "re=0 im=1 zoom=1e100",
                               "julia-re=0 julia-im=1 re=0 im=1 zoom=1e90"}) {
    const View view = view_with(settings, 8, 6);
    const Field field = iterate(shared_engine(Backend::cpu), view, whole(view),
                                {choose_precision(view, std::nullopt).precision}, Channels());
    for (int at = 0; at < 8 * 6; ++at) {
      const int row = at / 8;
      EXPECT_EQ(orbit_at(view, {at % 8 + 0.5, row + 0.5}, 5000).size(),
                field.count[at] + (view.formula().is_julia ? 1 : 0))
          << settings << ", pixel " << at;
    }
  }
}

TEST(OrbitTrace, IsCutShortWhereStepsAreDearButStaysRight) {
  const View view = view_with("re=0 im=1 zoom=1e100000 iterations=1000000", 8, 6);
  const auto orbit = orbit_at(view, {1, 1}, 1'000'000);
  ASSERT_GT(orbit.size(), 300U);
  EXPECT_LT(orbit.size(), 3000U);
  // i falls on a repelling cycle, which too few digits would leave.
  EXPECT_NEAR(std::abs(orbit.back().im), 1, 1e-12);
}

}  // namespace
}  // namespace warpbrot::test
