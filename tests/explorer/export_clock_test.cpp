#include "explorer/export_clock.h"

#include <chrono>
#include <filesystem>
#include <thread>

#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace explorer;

TEST(ExportTime, IsExtrapolatedPastAFixedCostFromMuchSmallerCopies) {
  for (const double fixed : {0.0, 0.2, 8.0}) {
    const auto cost = [&](Size size) { return fixed + 3e-4 * size.width * size.height; };
    double spent = 0;
    const double seconds = extrapolate_seconds({3840, 2160}, [&](Size size) {
      EXPECT_EQ(size.width % 2 + size.height % 2, 0);
      spent += cost(size);
      return cost(size);
    });
    EXPECT_NEAR(seconds, cost({3840, 2160}), 1e-6);
    EXPECT_LT(spent, seconds / 20);
  }
}

TEST(ExportTime, OfQuickWorkIsThatOfTheWhole) {
  for (const Size whole : {Size{1, 1}, Size{641, 361}, Size{16384, 2}}) {
    const auto cost = [&](Size size) { return size.width == whole.width ? 0.75 : 0.5; };
    EXPECT_EQ(extrapolate_seconds(whole, cost), 0.75);
  }
}

TEST(ExportTime, IsFoundForPicturesAndVideosWithoutTouchingTheirFiles) {
  const TempFolder folder;
  const Recipe recipe{scene_view("home", 64, 36), {}, 1, std::nullopt};
  ExportClock clock;
  const auto seconds_for = [&](const ExportClock::Export& wanted) {
    EngineOptions engine;
    engine.backend = Backend::cpu;
    EXPECT_FALSE(clock.seconds_for(wanted, engine, false));
    EXPECT_FALSE(clock.busy() || clock.has_failed());
    while (!clock.seconds_for(wanted, engine, true) && clock.busy()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      clock.advance();
    }
    return clock.seconds_for(wanted, engine, true).value_or(-1);
  };
  EXPECT_GT(seconds_for(recipe), 0);
  EXPECT_GT(seconds_for(Video{recipe, {}, 1, 8, folder / "film.mp4"}), 0);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_EQ(seconds_for(Video{recipe, {}, 1, 8, folder / "film.txt"}), -1);
  EXPECT_TRUE(clock.has_failed());
}

}  // namespace
}  // namespace warpbrot::test
