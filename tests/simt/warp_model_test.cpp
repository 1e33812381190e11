// The warp model on cases that can be checked by hand, and the reports' formats.
#include <numeric>

#include "model/geometry.h"
#include "simt/kernel_model.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace simt;
using Work = std::vector<std::uint64_t>;

Field field_of(int width, int height, std::uint64_t count) {
  Field field(width, height);
  std::fill(field.count.begin(), field.count.end(), count);
  return field;
}

WarpSlots predict(Kernel kernel, const Field& field, std::uint64_t limit) {
  const Grid grid = make_grid(scene_view("home", field.width, field.height, limit), Precision::f64);
  return predict_kernel({Precision::f64, kernel, false}, info(kernel).block, grid, field, 1);
}

TEST(WarpModel, EqualCountsKeepEveryLaneBusy) {
  EXPECT_EQ(predict_loop(Work(32, 7)).efficiency_pct(), 100);
}

TEST(WarpModel, OneBusyLaneIsOneIn32) {
  Work work(32, 0);
  work[5] = 1000;
  EXPECT_EQ(predict_loop(work).efficiency_pct(), 100.0 / 32);
}

TEST(WarpModel, ARampAveragesItsMiddle) {
  Work work(32);
  std::iota(work.begin(), work.end(), 1);
  EXPECT_EQ(predict_loop(work).efficiency_pct(), 100 * 16.5 / 32);
}

TEST(WarpModel, KeepsPaddingApartFromDivergence) {
  const WarpSlots slots = predict_loop(Work(40, 10));
  EXPECT_EQ(slots.efficiency_pct(), 62.5);
  EXPECT_EQ(slots.padding_pct(), 37.5);
}

TEST(WarpModel, ABranchCostsEachSideThatAWarpMeets) {
  for (const int paths : {1, 2, 4, 32}) {
    std::vector<std::int8_t> sides(64);
    for (int i = 0; i < 64; ++i) sides[i] = static_cast<std::int8_t>(i % paths);
    EXPECT_EQ(predict_branch(sides).efficiency_pct(), 100.0 / paths);
  }
}

TEST(WarpModel, VisitsEachPixelOnceInAnyBlock) {
  for (const BlockShape block : {BlockShape{32, 4}, {8, 16}, {33, 1}, {1, 128}, {100, 1}, {7, 5}}) {
    std::vector<int> visits(std::size_t{45} * 19);
    for_each_warp(45, 19, block, [&](const Warp& warp) {
      for (int lane = 0; lane < warp.lanes; ++lane) {
        const auto pixel = static_cast<int>(warp.pixels[lane]);
        ++visits[pixel];
        EXPECT_EQ(warp_at(45, 19, block, pixel % 45, pixel / 45).pixels[0], warp.pixels[0]);
      }
    });
    EXPECT_THAT(visits, testing::Each(1)) << block.width << "x" << block.height;
  }
}

TEST(WarpModel, ShapeDecidesWhichPixelsWaitTogether) {
  Field field = field_of(32, 16, 1);
  for (std::size_t row = 0; row < 16; ++row) std::fill_n(&field.count[32 * row], 8, 100);
  EXPECT_EQ(predict(Kernel::tiled, field, 100).efficiency_pct(), 100);
  EXPECT_EQ(predict(Kernel::divergent, field, 100).efficiency_pct(), 25.75);
}

TEST(WarpModel, BranchlessIsFullyActiveAndMostlyUseless) {
  const WarpSlots slots = predict(Kernel::branchless, field_of(32, 4, 10), 1000);
  EXPECT_EQ(slots.efficiency_pct(), 100);
  EXPECT_EQ(slots.useful_pct(), 1);
}

TEST(WarpModel, UnrolledPaysForItsRollback) {
  // Two stretches of 32, of which the second is undone, then 8 single steps.
  EXPECT_EQ(predict(Kernel::unrolled, field_of(8, 4, 40), 1000).all, 32 * (64 + 8));
}

TEST(WarpModel, ImbalanceIsNotDivergence) {
  Field field = field_of(64, 1, 100);
  std::fill_n(field.count.begin(), 32, 50);
  EXPECT_EQ(predict_loop(field.count).efficiency_pct(), 100);
  EXPECT_EQ(block_imbalance_pct(field, {64, 1}), 25);
}

}  // namespace
}  // namespace warpbrot::test
