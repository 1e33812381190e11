// A fixture for tests of a Session, which needs no window.
#pragma once

#include <thread>

#include "explorer/session.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {

class Sessions : public testing::Test {
 protected:
  static void settle(explorer::Session& session) {
    const Stopwatch clock;
    do {
      session.advance(0.016);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (session.busy() && clock.ms() < 60'000);
    ASSERT_TRUE(session.reached(explorer::Stage::settled));
  }

  TempFolder folder;
  explorer::Options options{.recipe = {scene_view("home", 90, 60), {}, 1, std::nullopt},
                            .bookmarks = folder / "bookmarks.json"};
};

}  // namespace warpbrot::test
