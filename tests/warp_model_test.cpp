// The warp model on cases that can be checked by hand, and the reports' formats.
#include <numeric>

#include "core/geometry.h"
#include "core/text.h"
#include "lab/heatmap.h"
#include "lab/kernel_model.h"
#include "lab/timing.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace lab;
using Work = std::vector<std::uint64_t>;

Field field_of(int width, int height, std::uint64_t count) {
  Field field(width, height, Detail::counts);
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
    EXPECT_THAT(visits, testing::Each(1)) << shape_text(block);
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

TEST(Heatmap, IsHotOnlyWhereLanesIdle) {
  Field field = field_of(64, 1, 1000);
  field.count[0] = 1000;
  std::fill_n(&field.count[1], 31, 1);
  Image picture(64, 1);
  overlay_heat(picture, field, 1000, {32, 1});
  EXPECT_GT(picture.at(5, 0)[0], 200);
  EXPECT_LT(picture.at(40, 0)[0], 20);
}

TEST(Timing, IsTheMedianAndTheMiddleHalf) {
  const Timing timing = Timing::of({9, 10, 1000, 11, 1});
  EXPECT_EQ(timing.median_ms, 10);
  EXPECT_EQ(timing.spread_pct, 20);
  EXPECT_EQ(Timing::of({3}).spread_pct, std::nullopt);
}

Report hostile_report() {
  Report report;
  report.title = "<script>alert(1)</script>";
  report.settings.set("file", "=cmd|' /C calc'!A0");
  report.settings.set("re", "-0.75");
  report.add_table("t", "a & b", {column::ms}).add("say \"hi\", <b>", Backend::cpu);
  report.figures.push_back({Figure::Kind::listing, "code", "</pre><img src=x>"});
  return report;
}

TEST(Reports, KeepTextAsTextInHtml) {
  EXPECT_THAT(to_html(hostile_report()), AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img")),
                                               Not(HasSubstr("<b>")), HasSubstr("&lt;script&gt;alert(1)")));
}

TEST(Reports, KeepTextAsTextInCsv) {
  EXPECT_THAT(to_csv(hostile_report()),
              AllOf(HasSubstr("\"say \"\"hi\"\", <b>\""), HasSubstr(",'=cmd"), HasSubstr(",-0.75")));
}

}  // namespace
}  // namespace warpbrot::test
