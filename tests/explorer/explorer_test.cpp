// The parts of the explorer below the window.
#include <nlohmann/json.hpp>
#include <thread>

#include "cpu/cpu_engine.h"
#include "explorer/session.h"
#include "io/locations/command_text.h"
#include "model/fit.h"
#include "render/pipeline.h"
#include "tests/explorer/sessions.h"
#include "tests/support/engines.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace explorer;

class Canvases : public EachBackend {
 protected:
  // Returns the samples that it took.
  std::uint64_t work(int most_pieces = 1'000'000) {
    const std::uint64_t before = canvas.samples_iterated();
    canvas.aim(recipe, precision, shared_engine(Backend::cpu), progress);
    while (canvas.stage() != Stage::settled && most_pieces-- > 0)
      canvas.work(engine(), method(), 0.01, progress);
    return canvas.samples_iterated() - before;
  }

  void pan(int right, int down) {
    Navigator navigator(recipe.view);
    navigator.pan(right, down);
    recipe.view = navigator.view();
  }

  void expect_what_render_draws() {
    EXPECT_THAT(
        first_difference(canvas.picture(), render_image(recipe, method(precision), engine(), progress)),
        IsEmpty());
  }

  Recipe recipe{scene_view("seahorse", 301, 203, 500), {}, 2, std::nullopt};
  Precision precision = Precision::f64;
  Progress progress;
  Canvas canvas;
};

TEST_P(Canvases, TakeEachSampleOnceAndEqualRender) {
  EXPECT_EQ(work(), 301U * 203 * 3);
  expect_what_render_draws();
}

TEST_P(Canvases, APanComputesOnlyWhatCameIntoView) {
  recipe.view.rotation = 20;
  work();
  pan(10, -3);
  EXPECT_EQ(work(), (301U * 203 - 291 * 200) * 3);
  expect_what_render_draws();
}

TEST_P(Canvases, RecolouringIteratesNothing) {
  work();
  recipe.style = {builtin_palettes()[2], {3, 0.5, 0, 0, 10}};
  EXPECT_EQ(work(), 0U);
  expect_what_render_draws();
}

TEST_P(Canvases, IterateAgainOnlyForAChannelThatTheyLack) {
  recipe.view = scene_view("seahorse", 61, 43, 300);
  work();
  Shading& shading = recipe.style.shading;
  shading = {.method = ColouringMethod::stripes, .interior = Interior::period, .dither = true};
  EXPECT_EQ(work(), 61U * 43 * 3);
  pan(7, 2);
  work();
  expect_what_render_draws();
  shading.method = ColouringMethod::distance;
  shading.interior = Interior::multiplier;
  EXPECT_EQ(work(), 0U);
  expect_what_render_draws();
  shading.method = ColouringMethod::trap;
  EXPECT_GT(work(), 0U);
  expect_what_render_draws();
}

TEST_P(Canvases, ChangesInTheMiddleOfAPassLeaveNoTrace) {
  for (const int samples : {1, 3}) {
    recipe.samples = samples;
    for (int round = 0; round < 30; ++round) {
      work(round % 7);
      pan(round * 7 % 23 - 11, round * 5 % 13 - 6);
      if (round % 4 == 0) recipe.style.shading.offset += 0.1;
    }
    work();
    expect_what_render_draws();
  }
}

TEST_P(Canvases, ADeepViewOnABorrowedReferenceStillSettlesToRender) {
  recipe = {scene_view("kf-1e50", 90, 60), {}, 1, std::nullopt};
  precision = Precision::perturbed;
  work();
  const auto tables = canvas.grid().tables;
  pan(3, 1);
  work(0);
  EXPECT_EQ(canvas.grid().tables, tables);
  work();
  expect_what_render_draws();
}

INSTANTIATE_FOR_EACH_BACKEND(Canvases);

TEST(Scout, ZoomsOnWithTheOldReferenceUntilTheNextHasCome) {
  Progress progress;
  explorer::Scout scout;
  GridMaker maker;
  View view = scene_view("kf-5e113", 24, 16);
  const View deepest = view;
  view.zoom = Decimal("1e107");
  view.re = (BigFloat(view.re, 500) + 1e-108).to_places(125);
  EXPECT_TRUE(scout.provide(maker, view, Precision::perturbed, progress));
  const auto first = maker.reference();

  view = deepest;
  ASSERT_FALSE(first->serves(view));
  EXPECT_FALSE(scout.provide(maker, view, Precision::perturbed, progress));
  EXPECT_EQ(maker.reference(), first);
  const auto counts = [&] {
    Field field(view.width, view.height);
    shared_engine(Backend::cpu)
        .run({{Precision::perturbed}, whole(view), {{maker.grid(view), field.span()}}, std::nullopt},
             progress);
    return field.count;
  };
  const std::vector<std::uint64_t> stretched = counts();

  while (!scout.provide(maker, view, Precision::perturbed, progress)) std::this_thread::yield();
  EXPECT_NE(maker.reference(), first);
  const std::vector<std::uint64_t> own = counts();
  int equal = 0;
  for (std::size_t i = 0; i < own.size(); ++i) equal += own[i] == stretched[i] ? 1 : 0;
  EXPECT_GT(equal, 24 * 16 * 9 / 10);

  view.zoom = Decimal("1e200");
  EXPECT_TRUE(scout.provide(maker, view, Precision::perturbed, progress));
}

TEST(Scout, SlowADiveThatOutrunsItsReferencesIsServedByTheNucleusAhead) {
  explorer::Scout scout;
  GridMaker maker;
  View view = scene_view("kf-1e1086", 24, 16);
  constexpr Precision precision = Precision::perturbed_floatexp;
  // Each view is out of the reach of the last, and nobody waits for its own reference.
  const auto is_served_at = [&](const char* zoom) {
    view.zoom = Decimal(zoom);
    Progress impatient;
    impatient.cancel();
    try {
      return !scout.provide(maker, view, precision, impatient);
    } catch (const Cancelled&) {
      return false;
    }
  };
  EXPECT_FALSE(is_served_at("1e480"));
  EXPECT_FALSE(is_served_at("1e500"));
  const Stopwatch clock;
  // Its orbit has more digits than any of these views asks for.
  const auto serves_far_ahead = [&] {
    View ahead = view;
    ahead.zoom = Decimal("1e610");
    return maker.reference() && maker.reference()->serves(ahead);
  };
  while (!serves_far_ahead() && clock.ms() < 200'000) is_served_at("1e500");
  ASSERT_TRUE(is_served_at("1e600"));

  Progress progress;
  Field field(view.width, view.height);
  shared_engine(Backend::cpu)
      .run({{precision}, whole(view), {{maker.grid(view), field.span()}}, std::nullopt}, progress);
  EXPECT_EQ(field.count,
            iterate(shared_engine(Backend::cpu), view, whole(view), {precision}, Channels()).count);
}

TEST(LimitFollower, RaisesForLateEscapesAndLowersForNone) {
  const auto after = [](std::uint64_t count) {
    LimitFollower follower(8000);
    for (int i = 0; i < 1000; ++i) follower.see(i < 50 ? count : 10);
    return follower.suggestion(View());
  };
  EXPECT_EQ(after(7000), 16000U);
  EXPECT_EQ(after(2000), 8000U);
  EXPECT_EQ(after(500), 4000U);
}

class FailingGpu final : public Engine {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string description() const override { return "a failing GPU"; }
  StageTimes run(const Job& /*job*/, Progress& /*progress*/) override {
    throw GpuError("it fell off the bus");
  }
};

TEST_F(Sessions, TheFirstPictureDoesNotWaitForTheGpuAndItsFailureIsSurvived) {
  std::promise<void> may_start;
  Session session(
      options,
      [&] {
        may_start.get_future().wait();
        return StartedGpu{std::make_unique<FailingGpu>(), 1};
      },
      [] {});
  settle(session);
  may_start.set_value();
  while (session.painter().starting_gpu()) std::this_thread::yield();
  session.navigator.zoom(2, {0, 0});
  settle(session);
  ASSERT_FALSE(session.messages.empty());
  EXPECT_EQ(session.messages.back().text, "Carrying on with the CPU: it fell off the bus.");
  EXPECT_THAT(session.frame()->engine, testing::StartsWith("cpu"));
}

TEST_F(Sessions, TheLimitFollowsTheViewOnceItLeavesItsPlace) {
  options.recipe.view = scene_view("spiral", 90, 60, 1000);
  Session session(options, nullptr, [] {});
  settle(session);
  EXPECT_EQ(session.navigator.view().iterations, 1000U);
  session.navigator.zoom(1.1, {0, 0});
  settle(session);
  EXPECT_GE(session.navigator.view().iterations, 4000U);
}

TEST_F(Sessions, ColoursAreFittedAgainOnlyWhereTheyWouldShowTheViewBadly) {
  leave_to_fit(options.recipe.style);
  Session session(options, nullptr, [] {});
  settle(session);
  const Style at_home = session.style;
  EXPECT_GT(at_home.shading.density, 2);
  session.navigator.zoom(1.1, {45, 30});
  settle(session);
  EXPECT_TRUE(session.style == at_home);
  session.go_to(scene_view("kf-1e50", 90, 60));
  settle(session);
  const Shading deep = session.style.shading;
  EXPECT_TRUE(session.style.census == session.frame()->census);
  EXPECT_LT(deep.edge_opacity, 0.8);

  session.change(setting_named("edges"), "2");
  session.change(setting_named("density"), "7");
  EXPECT_EQ(session.style.shading.edge_opacity, deep.edge_opacity);
  EXPECT_NE(session.style.shading.offset, deep.offset);
}

TEST_F(Sessions, TheDensityControlKeepsADensePlacesCurveAndGoesBackToTheFit) {
  leave_to_fit(options.recipe.style);
  Session session(options, nullptr, [] {});
  session.go_to(scene_view("kf-5e227", 90, 60));
  settle(session);
  const Style fitted = session.style;
  ASSERT_EQ(fitted.curve.size(), 2U);
  session.change(setting_named("density"), "7");
  EXPECT_EQ(session.style.shading.transfer, Transfer::log);
  EXPECT_EQ(session.style.curve, fitted.curve);
  session.change(setting_named("density"), "auto");
  EXPECT_TRUE(session.style == fitted);
}

TEST_F(Sessions, AControlChangesItsSettingAsTheFlagWould) {
  options.engine.backend = Backend::cuda;
  Session session(options, nullptr, [] {});
  session.change(setting_named("density"), "2.5");
  session.change(setting_named("rotate"), "30");
  session.change(setting_named("iterations"), "77");
  session.change(setting_named("kernel"), "scalar");
  EXPECT_EQ(session.recipe().style.shading.density, 2.5);
  EXPECT_EQ(session.recipe().view.rotation, 30);
  EXPECT_EQ(session.recipe().view.iterations, 77U);
  EXPECT_FALSE(session.follow_limit);
  EXPECT_EQ(session.engine.required_backend(), Backend::cpu);

  session.change(setting_named("iterations"), "0");
  EXPECT_EQ(session.recipe().view.iterations, 77U);
  EXPECT_THAT(session.messages.back().text, HasSubstr("iterations must be"));
}

class BookmarkFile : public testing::Test {
 protected:
  TempFolder folder;
  std::string path = folder / "bookmarks.json";
  std::string told;
  Bookmarks bookmarks{path, [this](const std::string& text) { told += text; }};
};

TEST_F(BookmarkFile, Version1OpensWhole) {
  write_file(path, read_file(source_path("tests/fixtures/bookmarks-v1.json")));
  bookmarks.load();
  Recipe recipe{
      scene_view("seahorse", 640, 480, 5000), {{"custom", {0x102030, 0xffeedd}}, {2, 0.25}}, 4, std::nullopt};
  recipe.view.rotation = 30;
  recipe.view.flip = true;
  EXPECT_THAT(bookmarks.all(), ElementsAre(Bookmark{"Tal der Seepferdchen \xe2\x98\xba", recipe}));
}

TEST_F(BookmarkFile, TwoWindowsKeepEachOthersBookmarks) {
  Bookmarks other(path, nullptr);
  bookmarks.add({"a", {}});
  other.add({"b", {}});
  bookmarks.remove({"a", {}});
  EXPECT_THAT(bookmarks.all(), ElementsAre(Bookmark{"b", {}}));
}

TEST_F(BookmarkFile, ADamagedOneIsSetAsideAndANewerOneLeftAlone) {
  write_file(path, "{\"format\": 1, \"bookm");
  bookmarks.add({"a", {}});
  EXPECT_THAT(told, HasSubstr("bookmarks.damaged-001.json"));
  EXPECT_EQ(read_file(folder / "bookmarks.damaged-001.json"), "{\"format\": 1, \"bookm");
  write_file(path, "{\"format\": 2}");
  EXPECT_THAT(message_from<Error>([&] { bookmarks.add({"a", {}}); }), HasSubstr("newer"));
  EXPECT_EQ(read_file(path), "{\"format\": 2}");
}

TEST_F(BookmarkFile, EntriesThatCannotBeReadStayInItAndHideNoOthers) {
  bookmarks.add({"good", {}});
  auto json = nlohmann::json::parse(read_file(path));
  const nlohmann::json newer{{"name", "newer"},
                             {"location", {{"format", 999}, {"stops", {{{"at", {1, 2}}}}}}}};
  json["bookmarks"].insert(json["bookmarks"].begin(), {newer, 7});
  write_file(path, json.dump());

  bookmarks.add({"another", {}});
  EXPECT_THAT(told, AllOf(HasSubstr("Bookmark 1"), HasSubstr("newer Warpbrot")));
  bookmarks.remove({"good", {}});
  EXPECT_THAT(bookmarks.all(), ElementsAre(Bookmark{"another", {}}));
  const auto entries = nlohmann::json::parse(read_file(path))["bookmarks"];
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_EQ(entries[0], newer);
  EXPECT_EQ(entries[1], 7);
}

TEST(ShellWords, FollowTheShellsQuotingAndExpandNothing) {
  EXPECT_THAT(shell_words(" a 'b c'\"d\\\" e\" f\\ g \\\n '' $(h)"),
              ElementsAre("a", "b cd\" e", "f g", "", "$(h)"));
  EXPECT_THAT(message_from([] { shell_words("a 'b"); }), HasSubstr("not closed"));
}

}  // namespace
}  // namespace warpbrot::test
