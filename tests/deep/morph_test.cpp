// Aiming the minibrot finder, and stopping on the way.
#include "deep/minibrot.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

double pixels_from(PixelOffset pointer, const View& view, const deep::Minibrot& minibrot) {
  const PixelOffset at = map_pixels(minibrot.view, view)({view.width / 2.0, view.height / 2.0});
  return std::hypot(at.x - pointer.x, at.y - pointer.y);
}

TEST(MinibrotAtPointer, IsTheOneThatIsPointedAt) {
  Progress progress;
  const View view = view_with("re=-1 im=0 zoom=1", 800, 600);
  const deep::Minibrot on_the_needle = deep::find_minibrot_at(view, {287, 300}, progress);
  EXPECT_EQ(on_the_needle.period, 3U);
  EXPECT_EQ(on_the_needle.view.width, 800);
  EXPECT_EQ(deep::find_minibrot_at(view, {526, 145}, progress).period, 4U);
}

TEST(MinibrotAtPointer, IsSoughtFurtherAwayFromEmptyGroundAndRefusedForOtherFormulas) {
  Progress progress;
  EXPECT_GT(deep::find_minibrot_at(scene_view("home", 800, 600), {5, 5}, progress).period, 2U);
  EXPECT_THAT(message_from([&] { deep::find_minibrot_at(scene_view("ship", 80, 60), {}, progress); }),
              HasSubstr("does not apply"));
}

TEST(Morphing, DoublesAShapeAgainAndAgain) {
  Progress progress;
  View view = scene_view("kf-1e14", 400, 300);
  std::uint64_t period = 0;
  for (int round = 0; round < 3; ++round) {
    const PixelOffset pointer{260, 110};
    const deep::Minibrot minibrot = deep::find_minibrot_at(view, pointer, progress);
    EXPECT_GT(minibrot.period, period);
    EXPECT_LT(pixels_from(pointer, view, minibrot), 50);
    period = minibrot.period;
    const View half = deep::part_of_the_way(view, minibrot, 0.5);
    EXPECT_NEAR(2 * log2_spacing(half), log2_spacing(view) + log2_spacing(minibrot.view), 1e-3);
    EXPECT_EQ(deep::part_of_the_way(view, minibrot, 1), minibrot.view);
    view = half;

    View small = view;
    small.width = small.height = 24;
    const std::vector<std::uint64_t> counts =
        iterate(shared_engine(Backend::cpu), small, whole(small),
                {choose_precision(small, std::nullopt).precision}, Channels())
            .count;
    int symmetric = 0;
    for (std::size_t at = 0; at < counts.size(); ++at)
      symmetric += counts[at] == counts[counts.size() - 1 - at] ? 1 : 0;
    EXPECT_GT(symmetric, 24 * 24 / 2) << describe(view);
    EXPECT_LT(std::ranges::count(counts, view.iterations), 24 * 24 / 50) << describe(view);
    EXPECT_GT(std::ranges::max(counts), std::ranges::min(counts) + 10);
  }
}

}  // namespace
}  // namespace warpbrot::test
