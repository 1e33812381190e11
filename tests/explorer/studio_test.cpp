// What an artist does in a session: undo, colours, files and exports.
#include "base/text.h"
#include "explorer/file_kinds.h"
#include "explorer/picture_layer.h"
#include "explorer/resample.h"
#include "io/locations/command_text.h"
#include "model/fit.h"
#include "tests/explorer/sessions.h"
#include "tests/support/program.h"

namespace warpbrot::test {
namespace {

using namespace explorer;

class Studio : public Sessions {
 protected:
  Session& start() {
    options.state = folder / "explorer.json";
    options.engine.backend = Backend::cpu;
    if (running_) running_->end_errands();
    return running_.emplace(options, nullptr, [] {});
  }

 private:
  std::optional<Session> running_;
};

TEST_F(Studio, UndoingAColourIteratesNothingAndADragIsOneStep) {
  Session& session = start();
  settle(session);
  const Image before = session.frame()->picture;
  const std::uint64_t samples = session.painter().tally().samples;
  for (const char* light : {"0.1", "0.2", "0.3"}) session.change(setting_named("light"), light);
  session.choose_palette(builtin_palettes()[3]);
  settle(session);
  session.undo();
  EXPECT_EQ(session.style.shading.light, 0.3);
  session.undo();
  EXPECT_FALSE(session.history().can_undo());
  settle(session);
  EXPECT_TRUE(session.frame()->picture == before);
  EXPECT_EQ(session.painter().tally().samples, samples);
  session.redo();
  EXPECT_EQ(session.style.shading.light, 0.3);
}

TEST_F(Studio, UndoCoversTheFormulaAndADeletedBookmark) {
  Session& session = start();
  for (const char* name : {"a", "a", "Home"}) session.add_bookmark(name);
  const std::vector<Bookmark> all = session.bookmarks.all();
  EXPECT_EQ(names_in(all), "a, a (2), Home (2)");
  EXPECT_THAT(message_from([&] { session.rename_bookmark(all[1], "a"); }), HasSubstr("has that name"));
  session.remove_bookmark(all[1]);
  session.change(setting_named("formula"), "tricorn");
  session.undo();
  EXPECT_EQ(session.navigator.view(), options.recipe.view);
  session.undo();
  session.bookmarks.load();
  EXPECT_TRUE(session.bookmarks.all() == all);
  session.redo();
  EXPECT_EQ(names_in(session.bookmarks.all()), "a, Home (2)");
}

TEST_F(Studio, ADroppedPaletteRecoloursAndStaysInTheListAfterARestart) {
  write_file(folder / "a.map", "1 2 3\n4 5 6\n");
  write_file(folder / "b.kfp", "Re: 0\r\nIm: 0\r\nZoom: 1\r\nColors: 9,8,7,\r\n");
  Session& session = start();
  session.open_file(folder / "a.map");
  session.open_file(folder / "b.kfp");
  EXPECT_THAT(session.style.palette.keys, ElementsAre(0x070809));
  EXPECT_EQ(session.navigator.view(), options.recipe.view);
  session.choose_palette(builtin_palettes()[1]);
  const ExplorerState& state = start().keeper.state();
  EXPECT_EQ(names_in(state.palettes), "a.map, b.kfp");
  EXPECT_THAT(state.recent_files, ElementsAre(folder / "b.kfp", folder / "a.map"));
}

TEST_F(Studio, UndoCoversTheSwatchesAndNoneReplacesANamesake) {
  Session& session = start();
  const std::vector<Palette>& listed = session.keeper.state().palettes;
  const auto edit = [&](std::uint32_t colour) {
    Palette palette = session.style.palette;
    palette.keys[0] = colour;
    session.edit_palette(palette);
    session.end_edit();
  };
  edit(1);
  edit(2);
  session.undo();
  EXPECT_TRUE(listed == std::vector{session.style.palette});
  EXPECT_EQ(listed[0].keys[0], 1U);
  for (const std::uint32_t colour : {3U, 4U, 4U}) session.choose_palette({"a.map", {colour}});
  EXPECT_EQ(names_in(listed), "sapphire (edit 1), a.map, a.map (2)");
  session.forget_palette("a.map");
  EXPECT_EQ(names_in(listed), "sapphire (edit 1), a.map (2)");
  session.undo();
  EXPECT_EQ(names_in(listed), "sapphire (edit 1), a.map, a.map (2)");
  while (session.history().can_undo()) session.undo();
  EXPECT_EQ(names_in(listed), "a.map, a.map (2)");
}

TEST_F(Studio, UndoBringsBackTheLimitAndWhetherItFollowedTheView) {
  Session& session = start();
  session.follow_limit = true;
  session.change(setting_named("iterations"), "300");
  session.scale_limit(2);
  EXPECT_EQ(session.navigator.view().iterations, 600U);
  session.undo();
  EXPECT_EQ(session.navigator.view().iterations, 300U);
  EXPECT_FALSE(session.follow_limit);
  session.undo();
  EXPECT_EQ(session.navigator.view(), options.recipe.view);
  EXPECT_TRUE(session.follow_limit);
}

TEST_F(Studio, StoppingOrGoingElsewhereEndsTheSearchForAMinibrot) {
  options.recipe.view = scene_view("seahorse", 90, 60);
  Session& session = start();
  session.go_to_minibrot();
  session.stop();
  settle(session);
  EXPECT_EQ(session.navigator.view().zoom, options.recipe.view.zoom);
  session.go_to_minibrot();
  session.go_home();
  settle(session);
  EXPECT_EQ(session.navigator.view().zoom, View().zoom);
}

TEST_F(Studio, AnotherSetOpensUnturnedAndUnstretched) {
  options.recipe.view.rotation = 30;
  options.recipe.view.stretch = 4;
  Session& session = start();
  session.change(setting_named("power"), "3");
  EXPECT_EQ(session.navigator.view().rotation, 0);
  EXPECT_EQ(session.navigator.view().stretch, 1);
}

TEST_F(Studio, CyclingTurnsTheOffsetAndAFitBringsItBack) {
  leave_to_fit(options.recipe.style);
  Session& session = start();
  settle(session);
  const Style fitted = session.style;
  session.toggle_cycling();
  session.advance(2.5);
  EXPECT_NEAR(std::remainder(session.style.shading.offset - fitted.shading.offset, 1), 0.25, 1e-5);
  session.fit_colours_to_view();
  settle(session);
  EXPECT_TRUE(session.style == fitted);
}

TEST_F(Studio, TheAutopilotDivesUntilTheUserMoves) {
  Session& session = start();
  settle(session);
  session.toggle_autopilot();
  session.advance(1);
  EXPECT_EQ(session.navigator.view().zoom.text(), "2.6666");
  session.gestures.wheel(1);
  EXPECT_FALSE(session.on_autopilot());
}

TEST_F(Studio, TheLastViewIsOnDiskWithoutQuittingAndAnIdleRunKeepsIt) {
  Session& session = start();
  session.type_place("Re: 0.3\nIm: 0.02\nZoom: 40\n");
  settle(session);
  const Recipe last = session.recipe();
  EXPECT_FALSE(last.view.flip);
  EXPECT_TRUE(load_explorer_state(options.state, nullptr).last_view == last);
  settle(start());
  Session& third = start();
  third.restore_last_view();
  EXPECT_TRUE(third.recipe() == last);
}

TEST_F(Studio, StateVersion1OpensWholeADamagedOneIsSetAsideAndANewerOneLeftAlone) {
  const std::string path = folder / "explorer.json";
  const ExplorerState state = load_explorer_state(source_path("tests/fixtures/explorer-v1.json"), nullptr);
  EXPECT_TRUE(
      state.last_view ==
      (Recipe{scene_view("seahorse", 640, 480, 5000), {{"custom", {0x102030, 0xffeedd}}, {2, 0.25}}, 4, {}}));
  EXPECT_THAT(state.recent_files, ElementsAre("/pictures/Tal \xe2\x98\xba.png", "/palettes/dusk.map"));
  EXPECT_THAT(state.palettes, ElementsAre(Palette{"dusk.map", {0, 0xff8800}, {0, 0.2}}));

  write_file(path, "{\"format\": 1, \"last");
  EXPECT_THAT(start().messages.back().text, HasSubstr("explorer.damaged-001.json"));
  write_file(path, "{\"format\": 2}");
  Session& session = start();
  EXPECT_THAT(session.messages.back().text, HasSubstr("newer"));
  session.type_place("Zoom: 3");
  settle(session);
  EXPECT_EQ(read_file(path), "{\"format\": 2}");
}

TEST_F(Studio, EverySavedFormatOpensAgain) {
  Session& session = start();
  for (const SavedFormat& format : saved_formats()) {
    SCOPED_TRACE(format.name);
    const std::string path = with_ending(folder / "piece.f3.toml", format.ending);
    ASSERT_EQ(path, folder / "piece" + std::string(format.ending));
    session.type_place("Zoom: 2");
    session.change(setting_named("light"), "0.25");
    session.save_as(session.recipe(), path);
    settle(session);
    session.open(options.recipe);
    session.load_file(path);
    EXPECT_EQ(session.navigator.view().zoom.to_double(), kind_of(path) == FileKind::style ? 1.3333 : 2);
    EXPECT_EQ(session.style.shading.light, kind_of(path) == FileKind::location ? 0.6 : 0.25);
  }
  EXPECT_THAT(message_from([&] { session.save_as(session.recipe(), folder / "a.bmp"); }),
              HasSubstr("must end in"));
  EXPECT_THAT(message_from([&] { session.save_as(session.recipe(), folder / "no/a.png"); }),
              HasSubstr("no/a.png"));
}

TEST_F(Studio, AVideoEqualsItsCopiedCommand) {
  options.bookmarks = folder / "warpbrot/bookmarks.json";
  leave_to_fit(options.recipe.style);
  Session& session = start();
  settle(session);
  session.add_bookmark("-it's");
  session.type_place("Re: -0.75 Im: 0.1 Zoom: 12");
  settle(session);
  session.add_bookmark("b");
  const std::vector<Bookmark> none;
  for (const auto& [stops, fits] : {std::pair{none, false}, {none, true}, {session.bookmarks.all(), false}}) {
    const Video video{cropped_to(session.recipe(), {48, 24}), stops, 1, 8, folder / "my film.mp4", fits};
    session.make_video(video);
    session.answer_overwrite(true);
    settle(session);
    const std::string from_window = read_file(video.output);
    const Arguments command = shell_words(video.command());
    RunOptions run{folder.path()};
    run.environment = {{"XDG_DATA_HOME", folder.path()}};
    const Outcome outcome = run_program({command.begin() + 1, command.end()}, run);
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_TRUE(read_file(video.output) == from_window) << video.command();
  }
}

TEST_F(Studio, AThumbnailIsDrawnOnceAndThenComesFromTheCache) {
  const auto thumbnail = [&] {
    Thumbnails thumbnails(folder / "cache");
    EXPECT_EQ(thumbnails.of(options.recipe), nullptr);
    while (thumbnails.busy()) thumbnails.advance();
    return *thumbnails.of(options.recipe);
  };
  const Image drawn = thumbnail();
  EXPECT_EQ(*drawn.at(96, 60), 0);
  const std::string file = std::filesystem::directory_iterator(folder / "cache")->path();
  write_file(file, "damaged");
  EXPECT_TRUE(thumbnail() == drawn);
  const auto written = std::filesystem::last_write_time(file);
  EXPECT_TRUE(thumbnail() == drawn);
  EXPECT_TRUE(std::filesystem::last_write_time(file) == written);
}

TEST(Crop, ShowsWhatItsFrameHolds) {
  const Recipe recipe{scene_view("spiral", 300, 200), {}, 1, {}};
  for (const Size size : {Size{600, 400}, Size{1000, 250}, Size{100, 900}}) {
    const PixelOffset frame = crop_within(recipe.view, size);
    const PixelOffset corner = map_pixels(cropped_to(recipe, size).view, recipe.view)({0, 0});
    EXPECT_NEAR(corner.x, (300 - frame.x) / 2, 1e-6);
    EXPECT_NEAR(corner.y, (200 - frame.y) / 2, 1e-6);
    EXPECT_NEAR(std::min(corner.x, corner.y), 0, 1e-6);
  }
}

TEST(PictureLayer, ItsQuickWayShowsWhatResamplingDoes) {
  for (const Size size : {Size{97, 61}, Size{2001, 1003}}) {
    const auto frame = std::make_shared<Frame>();
    const View source = frame->request.recipe.view = scene_view("spiral", size.width, size.height);
    frame->picture = Image(size.width, size.height);
    std::uint8_t level = 0;
    for (std::uint8_t& each : frame->picture.rgb) each = level += 37;
    Navigator navigator(source);
    navigator.zoom(0.5, {10.25, 20.25});
    const View& view = navigator.view();
    std::vector<std::uint32_t> drawn(frame->picture.rgb.size() / 3);
    PictureLayer layer;
    layer.draw(frame, view, false, {drawn.data(), size.width});
    EXPECT_TRUE(layer.shows(frame, view, false) && !layer.shows(frame, source, false));
    int wrong = 0;
    const auto expect = [&](int x, int y, std::uint32_t rgb) {
      wrong += drawn[y * size.width + x] != (0xff000000 | rgb) ? 1 : 0;
    };
    const std::uint8_t* const rgb = frame->picture.rgb.data();
    resample(
        source, view,
        [&](int x, int y, std::size_t i) {
          expect(x, y, rgb[3 * i] << 16 | rgb[3 * i + 1] << 8 | rgb[3 * i + 2]);
        },
        [&](int x, int y) { expect(x, y, 0x010101 * blank_level); });
    EXPECT_EQ(wrong, 0);
  }
}

}  // namespace
}  // namespace warpbrot::test
