// `warpbrot explore`, driven by replays under SDL's dummy driver.
#include "io/locations/command_text.h"
#include "io/locations/par.h"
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

  void run_copied(const std::string& text) {
    const Arguments command = shell_words(text);
    const Outcome outcome = run_program({command.begin() + 1, command.end()}, options);
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  void expect_screenshot_to_equal_render(const Json& report) {
    run_copied(report["command"]);
    EXPECT_THAT(first_difference(read_png(folder / "shot.png"), read_png(folder / "view.png")), IsEmpty());
  }

  // The ground of fields that are marked.
  int fault_pixels(const char* name) const {
    const Image shot = read_png(folder / name);
    int count = 0;
    for (std::size_t i = 0; i < shot.rgb.size(); i += 3)
      count += shot.rgb[i] == 92 && shot.rgb[i + 1] == 36 && shot.rgb[i + 2] == 38 ? 1 : 0;
    return count;
  }

  // Room for the controls, and little to draw.
  static constexpr const char* tall = "--size 60x440 --backend cpu";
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
  const std::string discard = "click 'Discard it and quit'\n";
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

TEST_F(Explore, ThePanelsLieBesideThePicture) {
  const Json report = replay("key escape\nmove 50 60\nwheel 3\nkey r\nsettle\nscreenshot window.png\n");
  EXPECT_EQ(report["view"], replay("key p\nmove 50 60\nwheel 3\nkey r\nsettle\n")["view"]);
  const Image window = read_png(folder / "window.png");
  ASSERT_EQ(window.width, 200 + 352);
  ASSERT_EQ(window.height, 150 + 54);
  run_copied(report["command"]);
  const Image picture = read_png(folder / "view.png");
  for (int y = 0; y < picture.height; ++y)
    ASSERT_TRUE(std::equal(picture.at(0, y), picture.at(0, y) + 600, window.at(0, y + 28))) << "row " << y;
  replay("screenshot window.png\n", "--size 200x150 --backend cpu --ui-scale 2");
  EXPECT_EQ(read_png(folder / "window.png").width, 200 + 704);
}

TEST_F(Explore, TypedTextMovesTheViewAndBadTextIsMarkedInItsField) {
  const Json report = replay(
      "click Re\ntype -1.25\nkey return\nclick Rotation\ntype 30\nclick Limit\ntype 5e3\nkey return\n"
      "click Zoom\ntype quite\nkey q\nkey return\nscreenshot marked.png\nkey escape\nscreenshot mended.png\n",
      tall);
  EXPECT_EQ(report["view"]["re"], "-1.25");
  EXPECT_EQ(report["view"]["rotate"], 30);
  EXPECT_EQ(report["view"]["iterations"], 5000);
  EXPECT_EQ(report["view"]["zoom"], "1.3333");
  EXPECT_GT(fault_pixels("marked.png"), 2000);
  EXPECT_LT(fault_pixels("mended.png"), 20);
  // The panel's rows under the coordinates stay where they are.
  const Image marked = read_png(folder / "marked.png");
  const Image mended = read_png(folder / "mended.png");
  for (int y = 250; y < 440; ++y)
    ASSERT_TRUE(std::equal(marked.at(60, y), marked.at(0, y + 1), mended.at(60, y))) << "row " << y;
}

TEST_F(Explore, APlaceFromAForumCanBePastedIntoAnyOfItsFields) {
  const Json view =
      replay("clipboard 'Re: 0.25 Im: -0.5 Zoom: 7'\nclick Im\nkey ctrl+v\nkey return\n", tall)["view"];
  EXPECT_EQ(view["re"], "0.25");
  EXPECT_EQ(view["zoom"], "7");
}

TEST_F(Explore, APlacePastedIntoAFieldKeepsItsLines) {
  // In one line, the copied text would hold "tricornJulia re: 0.5".
  const Json view = replay("key shift+c\nclick Formula\nclick mandelbrot\nclick Re\nkey ctrl+v\nkey return\n",
                           "--formula tricorn --julia-re 0.5 --julia-im 0.25 " + std::string(tall))["view"];
  EXPECT_EQ(view["formula"], "tricorn");
  EXPECT_EQ(view["julia_re"], "0.5");
}

TEST_F(Explore, ADoubleClickDeletesOneBookmark) {
  const Json report = replay("key b\nkey b\nsettle\nclick Delete\npress left\nrelease left\nsettle\n", tall);
  EXPECT_THAT(report["messages"].get<std::vector<std::string>>(),
              testing::Contains(HasSubstr("Deleted")).Times(1));
}

TEST_F(Explore, ASliderTakesATypedNumberAndMarksBadText) {
  // The fit comes first, since a new value would replace the marked text.
  const std::string typing = "settle\nkey k\npoint Density\npress ctrl+left\nrelease ctrl+left\nwait 0.1\n";
  EXPECT_THAT(replay(typing + "type 7.5\nkey return\n", tall)["command"].get<std::string>(),
              HasSubstr("--density=7.5 "));
  const Json refused = replay(typing + "type 7,5\nkey return\nscreenshot marked.png\n", tall);
  EXPECT_THAT(refused["command"].get<std::string>(), Not(HasSubstr("--density=7")));
  EXPECT_GT(fault_pixels("marked.png"), 2000);
}

TEST_F(Explore, ANameWithoutAnEndingGetsThatOfTheChosenFormat) {
  replay(
      "key ctrl+shift+s\nclick 'Save as'\nclick 'Kalles Fraktaler location'\nclick Name\ntype 'mine "
      "v1.2'\nkey return\nsettle\n"
      "key e\nclick Format\nclick .tif\nclick File\ntype poster\nclick 'Export picture'\nsettle\n",
      tall);
  EXPECT_THAT(folder.names(), testing::IsSupersetOf({"mine v1.2.kfr", "poster.tif"}));
}

TEST_F(Explore, AVideoOfATypedSizeGetsEvenSides) {
  replay(
      "settle\nkey e\nclick Video\nclick Pixels\ntype 33x17\nkey return\nclick File\ntype dive\nclick 'Make "
      "video'\nsettle\n",
      tall);
  EXPECT_THAT(folder.names(), testing::Contains("dive.mp4"));
}

TEST_F(Explore, AFileOfSeveralEntriesOffersThoseThatCanBeDrawn) {
  write_file(folder / "a.par",
             "One { type=mandel maxiter=70 }\nFern { type=ifs }\nTwo { type=mandel maxiter=90 }\n");
  write_file(folder / "a.ugr",
             "Red {\ngradient:\nindex=0 color=255\n}\nGreen {\ngradient:\nindex=0 color=65280\n}\n");
  const Json report =
      replay("drop a.par\nclick Two\nclick Open\nwait 0.4\ndrop a.ugr\nclick Green\nclick Open\n", tall);
  EXPECT_EQ(report["view"]["iterations"], 90);
  EXPECT_THAT(report["command"].get<std::string>(), HasSubstr("#00ff00"));
  EXPECT_THAT(drawable_par_entries(read_file(folder / "a.par")), ElementsAre("One", "Two"));
}

TEST_F(Explore, SaveAsAsksBeforeReplacingAndOpenGoesBack) {
  write_file(folder / "mine.kfr", "mine");
  const std::string save = "key +\nsettle\nkey ctrl+shift+s\ntype mine.kfr\nkey return\n";
  replay(save + "click Cancel\nkey escape\nsettle\n", tall);
  EXPECT_EQ(read_file(folder / "mine.kfr"), "mine");
  const Json report = replay(save +
                                 "click Replace\nsettle\nkey home\nclick 'File menu'\nclick Open...\nclick "
                                 "mine.kfr\nclick Open\nsettle\n",
                             tall);
  EXPECT_THAT(read_file(folder / "mine.kfr"), HasSubstr("Zoom: 2.6666"));
  EXPECT_EQ(report["view"]["zoom"], "2.6666");
}

TEST_F(Explore, AStopDragsAndOneUndoTakesThatBack) {
  const std::string drag =
      "click Colour\npoint Gradient\npress left\nmove 250 100\nwait 0.1\nmove 291 100\nrelease left\n";
  EXPECT_THAT(replay(drag, tall)["command"].get<std::string>(), HasSubstr("#1c58b0@0.625,#23307c@0.6935"));
  EXPECT_THAT(replay(drag + "key z\n", tall)["command"].get<std::string>(), Not(HasSubstr("--palette")));
}

TEST_F(Explore, OnlyANewPictureCountsAsPainted) {
  const Json sections =
      replay("settle\nmeasure idle\nwait 0.1\nmeasure recolour\nkey n\nsettle\n")["sections"];
  EXPECT_EQ(sections[1]["painted_fps"], 0);
  EXPECT_GT(sections[2]["painted_fps"], 0);
  EXPECT_EQ(sections[2]["samples_iterated"], 0);
}

TEST_F(Explore, TheButtonsOfAMorphWaitForAClick) {
  const std::string seahorse = "seahorse " + std::string(tall);
  const Json by_key = replay("move 20 200\nkey 2\nsettle\n", seahorse);
  EXPECT_THAT(by_key["messages"][0].get<std::string>(), HasSubstr("50% of the way to a minibrot"));
  const std::string click = "move 20 200\npress left\nrelease left\nsettle\n";
  EXPECT_EQ(replay("click 1/2\n" + click, seahorse)["view"]["re"], by_key["view"]["re"]);
  EXPECT_EQ(replay("click 1/2\nkey escape\n" + click, seahorse)["view"]["zoom"], "307.7");
}

TEST_F(Explore, ABookmarkIsRenamedAndThenServesAsAPlace) {
  replay("key +\nsettle\nkey b\nclick Rename\ntype 'Tal ##1 \xd0\xb6'\nkey return\nsettle\n", tall);
  for (const char* command :
       {"render -o a.png", "profile mandelbrot --no-sweeps --kernel simd", "explore --replay empty"}) {
    write_file(folder / "empty", "");
    Arguments arguments = words(command + std::string(" --size 32x24 --backend cpu --json -"));
    arguments.emplace_back("Tal ##1 \xd0\xb6");
    const Outcome outcome = run_program(arguments, options);
    EXPECT_THAT(outcome.out, HasSubstr("\"2.6666\"")) << command << outcome;
  }
  expect_refusal("render Tal -o b.png", "nor a bookmark");
  expect_refusal("explore --last", "no view");
}

TEST_F(Explore, LettersOfAnyScriptAreDrawn) {
  // Two Georgian letters, which DejaVu has. Without a font for them, both would be the same mark.
  if (shell("fc-list ':charset=10d0 10e4'").output.find(".ttf") == std::string::npos)
    GTEST_SKIP() << "fc-list knows no font for Georgian";
  const auto panel_with = [&](const std::string& name) {
    replay("settle\nclick 'Bookmark name'\ntype " + name + "\nwait 0.6\nscreenshot shot.png\n", tall);
    return read_png(folder / "shot.png");
  };
  const Image first = panel_with("\u10d0");
  EXPECT_TRUE(first == panel_with("\u10d0"));
  EXPECT_FALSE(first == panel_with("\u10e4"));
}

TEST_F(Explore, AnExportEqualsItsCopiedCommand) {
  // Pasting the command goes to the crop.
  const Json report = replay(
      "settle\nkey e\nclick Pixels\ntype 120x40\nkey return\nclick File\ntype wide\nclick 'Export picture'\n"
      "click 'Copy command'\nsettle\nkey v\nkey p\nresize 120x40\n",
      tall);
  EXPECT_EQ(report["view"]["zoom"], "29.3326");
  run_copied(report["command"]);
  EXPECT_THAT(first_difference(read_png(folder / "wide.png"), read_png(folder / "view.png")), IsEmpty());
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
