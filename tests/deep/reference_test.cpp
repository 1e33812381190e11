// Where a reference ends, how it is kept, and what is built from it.
#include "deep/grid_maker.h"
#include "tests/deep/views.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

TEST(Reference, StopsAtItsPeriodAndIsReusedNearby) {
  Progress progress;
  View view = at("-1.7548776662466927600495088963585286918946", "0", "1e20", 1'000'000);
  const GridMaker first(view, Precision::perturbed, progress);
  EXPECT_EQ(first.reference()->length(), 3);
  view.zoom = Decimal("1e22");
  EXPECT_EQ(GridMaker(view, Precision::perturbed, progress, first).reference(), first.reference());
  view.re = Decimal("-1.7548776662466927");
  EXPECT_NE(GridMaker(view, Precision::perturbed, progress, first).reference(), first.reference());
  EXPECT_LT(deep::Reference(at("-0.1", "0.1", "1e30", 1'000'000'000'000), progress).length(), 1000);
}

TEST(EndingRules, JudgeValuesFromAnySource) {
  // The orbit of -1 is -1, 0, -1, ..., and that of 1 is 1, 2, 5, 26, 677.
  const auto end_of = [](const char* c, const std::vector<double>& values) {
    deep::EndingRules rules(at(c, "0", "1e20", 1000));
    for (const double value : values) {
      if (const auto end = rules.after(normalised(deep::FloatExp64{value, 0, 0})))
        return std::pair(end->why, end->length);
    }
    return std::pair(deep::Ending::limit, std::uint64_t{0});
  };
  EXPECT_THAT(end_of("-1", {-1, 0, -1, 0}), testing::Pair(deep::Ending::period, 2U));
  EXPECT_THAT(end_of("1", {1, 2, 5, 26, 677, 458330}), testing::Pair(deep::Ending::escaped, 5U));
  EXPECT_THAT(end_of("1", {1, 2, 5, 26}), testing::Pair(deep::Ending::limit, 0U));
}

TEST(Reference, CanBeCancelled) {
  Progress progress;
  progress.cancel();
  EXPECT_THROW(deep::Reference(scene_view("kf-1e1086", 10, 10), progress), Cancelled);
}

TEST(Reference, IsTheSameOnAnyNumberOfThreads) {
  Progress progress;
  const View view = scene_view("kf-1e50", 30, 20);
  const deep::Reference alone(view, progress, {.threads = 1});
  const deep::Reference shared(view, progress, {.threads = 3});
  EXPECT_EQ(alone.length(), shared.length());
  EXPECT_TRUE(alone.record().crowding == shared.record().crowding);
  EXPECT_TRUE(same_values(alone.record().orbit.unpack(1, alone.length()),
                          shared.record().orbit.unpack(1, shared.length())));
}

TEST(PackedOrbit, GivesBackEveryBitFromAFewBytesAStep) {
  const BigComplex c = centre_of(scene_view("kf-1e50", 30, 20), 290);
  deep::OrbitSource source(c, 256, {});
  deep::PackedOrbit packed({c.re.to_double(), c.im.to_double()});
  std::vector<deep::FloatExp64> all;
  const auto append = [&](const std::vector<deep::FloatExp64>& values) {
    packed.append(values);
    all.insert(all.end(), values.begin(), values.end());
  };
  for (std::vector<deep::FloatExp64> batch; all.size() < 40'000; append(batch)) source.next(999, batch);
  EXPECT_LT(packed.stretches()[1].size(), 4U * deep::PackedOrbit::stretch_steps);
  append({deep::floatexp_zero, {-1.5, 0x1p-52, -3'000'000}, {1, -1.75, 60}, deep::floatexp_zero});

  EXPECT_TRUE(same_values(packed.unpack(1, packed.length()), all));
  EXPECT_TRUE(same_values(packed.unpack(16'384, 16'386), std::span(all).subspan(16'383, 3)));
}

TEST(Tables, ServeEveryViewOfTheirReference) {
  Progress progress;
  View view = scene_view("kf-1e50", 30, 20);
  const GridMaker first(view, Precision::perturbed, progress);
  const auto tables = first.grid(view).tables;
  view.width = 6000;
  view.height = 4000;
  view.zoom = Decimal("1e49");
  const Grid wider = GridMaker(view, Precision::perturbed, progress, first).grid(view);
  EXPECT_EQ(wider.tables, tables);
  EXPECT_GT(wider.finer_octaves, 0);
}

}  // namespace
}  // namespace warpbrot::test
