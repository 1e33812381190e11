// `warpbrot explore`, driven by replays under SDL's dummy driver.
#include "io/locations/command_text.h"
#include "tests/support/command.h"
#include "tests/support/engines.h"

namespace warpbrot::test {
namespace {

class Explore : public CommandTest {
 protected:
  void SetUp() override {
    if (WARPBROT_HAS_WINDOW == 0) GTEST_SKIP() << "this build has no window";
    options.environment = {{"SDL_VIDEODRIVER", "dummy"}, {"XDG_DATA_HOME", folder.path()}};
  }

  Json replay(const std::string& script, const std::string& flags = "--size 200x150 --backend cpu") {
    write_file(folder / "script", script);
    return json_of("explore --replay script " + flags);
  }

  void expect_screenshot_to_equal_render(const Json& report) {
    const Arguments command = shell_words(report["command"].get<std::string>());
    const Outcome outcome = run_program({command.begin() + 1, command.end()}, options);
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(first_difference(read_png(folder / "shot.png"), read_png(folder / "view.png")), IsEmpty());
  }

  static constexpr const char* wander =
      "key p\nsettle\nmove 80 50\nwheel 5\nwait 0.05\nkey r\nresize 211x160\nsettle\n"
      "press middle\nmove 100 40\nrelease middle\nkey left\nsettle\nscreenshot shot.png\n";
};

TEST_F(Explore, TheSettledWindowEqualsRenderOfItsCommand) {
  const Json report = replay(wander, "--size 200x150 --backend cpu --palette #123456,#fedcba --density 2");
  EXPECT_EQ(report["view"]["width"], 211);
  EXPECT_EQ(report["view"]["rotate"], 5);
  expect_screenshot_to_equal_render(report);
}

TEST_F(Explore, AClickEntersTheJuliaSetInTheInsetAndAKeyReturns) {
  const std::string enter =
      "key p\nsettle\nmove 60 40\nkey j\nsettle\nmove 90 70\nsettle\nscreenshot inset.png\npress "
      "left\nrelease left\nsettle\n";
  const Json inside = replay(enter);
  EXPECT_NEAR(std::stod(inside["view"]["julia_re"].get<std::string>()), -0.7, 1e-3);
  EXPECT_NEAR(std::stod(inside["view"]["julia_im"].get<std::string>()), 0.1, 1e-3);
  EXPECT_GT(inside["sections"][0]["julia_inset_fps"], 0);
  const Json back = replay(enter + "wheel 3\nsettle\nkey j\nsettle\n");
  EXPECT_TRUE(back["view"]["julia_re"].is_null());
  EXPECT_EQ(back["view"]["zoom"], "1.3333");
  // Without the inset, a click does nothing.
  EXPECT_TRUE(replay("key p\nmove 90 70\npress left\nrelease left\nsettle\n")["view"]["julia_re"].is_null());
}

TEST_F(Explore, SettlesOnWhatRenderDrawsForAnotherFormulaAtDepth) {
  expect_screenshot_to_equal_render(replay(
      wander, "--julia-re 0 --julia-im 1 --im 1 --zoom 1e30 --stretch 2 --size 200x150 --backend cpu"));
  EXPECT_GT(replay("key d\nsettle\n", "ship --size 64x48 --backend cpu")["lens"]["warp_efficiency_pct"], 10);
}

using GpuExplore = Explore;

TEST_F(GpuExplore, TheSettledWindowEqualsRenderAndTheLensIsTimed) {
  REQUIRE_GPU();
  const Json report = replay(wander + std::string("key d\nsettle\n"), "--size 200x150");
  EXPECT_THAT(report["engine"].get<std::string>(), testing::StartsWith("cuda"));
  EXPECT_GT(report["lens"]["ms"], 0);
  expect_screenshot_to_equal_render(report);
}

TEST_F(Explore, FindsAMinibrotAndSettlesOnIt) {
  const Json report = replay("key p\nsettle\nkey m\nsettle\n", "kf-1e14 --size 60x40 --backend cpu");
  EXPECT_THAT(report["messages"].get<std::vector<std::string>>(), ElementsAre(HasSubstr("period 252")));
  EXPECT_GE(report["sections"][0]["samples_iterated"], 2 * 5 * 60 * 40);
}

TEST_F(Explore, AFlightFindsAPlaceThatIsOutOfSight) {
  const Json view = replay("key p\nfly kf-1e14 1.5\nsettle\n", "seahorse --size 60x40 --backend cpu")["view"];
  EXPECT_NEAR(std::stod(view["re"].get<std::string>()), std::stod(scene_view("kf-1e14", 60, 40).re.text()),
              1e-6);
}

TEST_F(Explore, SlowCarriesOnWhenItsThreadsCannotStart) {
  write_file(folder / "script", "settle\n");
  // Each thread's stack takes 8 MB of the 4 GB.
  const Exit exit = shell(
      "ulimit -S -s 8192 -v 4000000; SDL_VIDEODRIVER=dummy XDG_DATA_HOME=$PWD \"$0\" explore --replay script "
      "--size 60x40 --backend cpu --threads 1024 --json -");
  EXPECT_TRUE(exit.status == 0 && exit.signal == 0) << exit.output;
  EXPECT_THAT(exit.output, HasSubstr("Drawing with one thread"));
}

TEST_F(Explore, ASaveIsFinishedBeforeQuitting) {
  replay("key s\nquit\n", "seahorse --size 200x150 --backend cpu");
  EXPECT_EQ(read_png(folder / "warpbrot-001.png").width, 200);
}

TEST_F(Explore, SlowQuittingAsksAboutALongSave) {
  const std::string endless = "interior --iterations 4000000000 --no-shortcuts --size 400x300 --backend cpu";
  const std::string asked = "key p\nkey s\nquit\nwait 0.6\n";
  const std::string discard = "move 120 180\nwait 0.1\npress left\nwait 0.1\nrelease left\n";
  // The wait would outlast the test's patience.
  replay(asked + discard + "wait 1000\n", endless);
  EXPECT_THAT(folder.names(), ElementsAre("script"));
}

TEST_F(Explore, TheLensAgreesWithTheLab) {
  const Json lens = replay("key d\nsettle\n")["lens"];
  const Json lab = json_of("profile mandelbrot --size 200x150 --backend cpu --no-sweeps");
  EXPECT_EQ(lens["warp_efficiency_pct"], row_of(lab, "divergent")["warp_efficiency_pct"]["predicted"]);
  EXPECT_TRUE(lens["ms"].is_null());
}

TEST_F(Explore, SavingNeverOverwritesAndADroppedFileOpens) {
  write_file(folder / "warpbrot-001.png", "mine");
  const Json report =
      replay("settle\nkey +\nsettle\nkey s\nsettle\nkey home\ndrop warpbrot-002.png\nsettle\n");
  EXPECT_EQ(read_file(folder / "warpbrot-001.png"), "mine");
  EXPECT_EQ(report["view"]["zoom"], "2.6666");
}

TEST_F(Explore, ACopiedViewCanBePastedAndNoOutputIsObeyed) {
  EXPECT_EQ(replay("key +\nsettle\nkey c\nkey home\nkey ctrl+v\nsettle\n")["view"]["zoom"], "2.6666");
  EXPECT_EQ(replay("clipboard '$ tools/run render seahorse -o x.png --json y'\nkey v\n")["view"]["zoom"],
            "307.7");
  EXPECT_THAT(folder.names(), ElementsAre("script"));
}

TEST_F(Explore, BadInputShowsAMessageAndKeepsTheView) {
  options.file_size_limit = 100;
  const Json report = replay(
      "drop script\nclipboard hello\nkey v\nclipboard 'render --zoom -1'\nkey v\nsettle\nkey s\nsettle\n");
  EXPECT_THAT(report["messages"].get<std::vector<std::string>>(),
              ElementsAre(HasSubstr("cannot read 'script'"), HasSubstr("not a 'warpbrot render'"),
                          HasSubstr("above 0"), HasSubstr("cannot write")));
  EXPECT_EQ(report["view"]["zoom"], "1.3333");
  EXPECT_THAT(folder.names(), ElementsAre("script"));
}

TEST_F(Explore, AnEndlessRenderBlocksNeitherInputNorQuitting) {
  const Json report = replay("wait 0.2\nkey +\nwait 0.5\n",
                             "interior --size 200x150 --iterations 1e12 --no-shortcuts --backend cpu");
  EXPECT_NE(report["view"]["zoom"], "20");
  EXPECT_LT(report["quit_ms"], 3000);
}

TEST_F(Explore, RandomEventsDoNoHarm) {
  EXPECT_GT(replay("random 1000\n")["sections"][0]["latency_ms"]["count"], 900);
}

TEST_F(Explore, RefusesABadScriptAndAMissingDisplay) {
  write_file(folder / "script", "# fine\r\nmove 1\r\n");
  expect_refusal("explore --replay script", "line 2: write it as 'move X Y'");
  options.environment = {{"SDL_VIDEODRIVER", ""}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}};
  expect_refusal("explore", "'warpbrot render", 1);
}

}  // namespace
}  // namespace warpbrot::test
