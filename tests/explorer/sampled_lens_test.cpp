#include "explorer/lens.h"
#include "simt/kernel_model.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

class SampledLens : public testing::Test {
 protected:
  SampledLens() {
    canvas.aim({view, {}, 1, std::nullopt}, Precision::perturbed, cpu, progress);
    while (canvas.stage() == explorer::Stage::sharpening) canvas.work(cpu, {}, 100, progress);
  }

  std::vector<explorer::LensReading> readings_of(explorer::Lens& lens,
                                                 const explorer::LensSettings& settings) {
    std::vector<explorer::LensReading> readings;
    while (lens.has_work(view, settings, false)) {
      if (lens.work(canvas, settings, {cpu, nullptr, 1}, progress)) readings.push_back(*lens.reading());
    }
    return readings;
  }

  View view = scene_view("kf-1e50", 203, 101);
  Engine& cpu = shared_engine(Backend::cpu);
  Progress progress;
  explorer::Canvas canvas;
};

TEST_F(SampledLens, SaysWhatItHasCountedAndEndsWithEveryWarp) {
  const Field moves = simt::moves_of(view, canvas.grid(), Precision::perturbed, cpu, progress);
  for (const BlockShape warp : {BlockShape{32, 1}, {8, 4}, {1, 32}}) {
    explorer::Lens impatient(0);
    const auto readings = readings_of(impatient, {Kernel::divergent, warp});
    ASSERT_GT(readings.size(), 3U);
    EXPECT_LT(readings.front().share_sampled, 0.1);
    for (const explorer::LensReading& reading : readings) {
      Field expected = moves;
      for (int at = 0; at < view.width * view.height; ++at) {
        if (!reading.has_warp_at(at % view.width, at / view.width)) expected.count[at] = 0;
      }
      EXPECT_THAT(first_difference(reading.counts, expected), IsEmpty());
    }

    explorer::Lens patient(1e9);
    const auto at_once = readings_of(patient, {Kernel::divergent, warp});
    ASSERT_EQ(at_once.size(), 1U);
    EXPECT_EQ(readings.back().share_sampled, 1);
    EXPECT_EQ(readings.back().slots.efficiency_pct(), at_once[0].slots.efficiency_pct());
    EXPECT_THAT(first_difference(readings.back().picture, at_once[0].picture), IsEmpty());
    EXPECT_NEAR(readings[2].slots.efficiency_pct(), at_once[0].slots.efficiency_pct(), 5);
  }
}

TEST_F(SampledLens, KeepsItsWorkWhenCancelledAndCountsNothingAgainForAnotherShape) {
  explorer::Lens lens(0);
  while (!lens.work(canvas, {}, {cpu, nullptr, 1}, progress)) {
  }
  const double first_share = lens.reading()->share_sampled;
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(lens.work(canvas, {}, {cpu, nullptr, 1}, cancelled), Cancelled);
  EXPECT_GT(readings_of(lens, {}).front().share_sampled, first_share);
  EXPECT_TRUE(lens.work(canvas, {Kernel::divergent, {8, 4}}, {cpu, nullptr, 1}, cancelled));
  EXPECT_EQ(lens.reading()->share_sampled, 1);
}

}  // namespace
}  // namespace warpbrot::test
