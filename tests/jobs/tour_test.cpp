// The path through several places, and the keyframes that serve it.
#include "jobs/tour.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "jobs/keyframes.h"
#include "model/geometry.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Recipe stop_at(std::string_view scene, std::uint64_t iterations = 0) {
  return {scene_view(scene, 32, 18, iterations), {}, 1, std::nullopt};
}

// So many of its heights to the right.
Recipe moved_aside(Recipe recipe, const BigFloat& heights) {
  View& view = recipe.view;
  view.re = (centre_of(view, centre_bits(view)).re + heights * 4.0 / BigFloat(view.zoom, 64)).to_digits(1200);
  return recipe;
}

// How far the picture moves from one frame to the next, by van Wijk and Nuij's measure, in doublings.
double flow_between(const View& a, const View& b) {
  const PixelMap map = map_pixels(a, b);
  const PixelOffset centre = map({a.width / 2.0, a.height / 2.0});
  const double heights =
      std::hypot(centre.x - b.width / 2.0, centre.y - b.height / 2.0) / b.height / std::sqrt(map.scale());
  return 2 * std::asinh(std::hypot(std::sinh(std::log(map.scale()) / 2), heights)) / std::log(2.0);
}

TEST(Tour, FlowsAtOneRateAtAnyDepth) {
  const Recipe deep = stop_at("kf-1e1086");
  Recipe wider = deep;
  wider.view.zoom = Decimal("1e1080");
  const std::vector<std::vector<Recipe>> legs{{stop_at("home"), stop_at("spiral")},
                                              {deep, stop_at("kf-4e533")},
                                              {deep, moved_aside(deep, 1e6)},
                                              {deep, moved_aside(deep, 0.3)},
                                              {deep, wider}};
  for (const std::vector<Recipe>& places : legs) {
    const Tour tour(places, {.frames = 401, .holds = {0.0, 0.0}, .easing = easings.front()});
    const double expected = Flight(places[0].view, places[1].view).doublings() / 400;
    EXPECT_EQ(tour.shot(0).view, places[0].view);
    EXPECT_EQ(tour.shot(400).view, places[1].view);
    for (int index = 1; index <= 400; ++index) {
      ASSERT_NEAR(flow_between(tour.shot(index - 1).view, tour.shot(index).view), expected, 1e-5 * expected)
          << index;
      ASSERT_LE(std::hypot(tour.pose(index).offset.re, tour.pose(index).offset.im), 0.5 + 1e-9) << index;
    }
  }
}

TEST(Tour, GoesOutOnlyAsFarAsShowsBothPlaces) {
  const Recipe deep = stop_at("kf-1e1086");
  EXPECT_NEAR(Flight(deep.view, moved_aside(deep, 1024).view).widest_log2_zoom(),
              BigFloat(deep.view.zoom, 64).log2() - 10, 1e-3);
  const Tour still({deep, deep}, {.frames = 9});
  for (int index = 0; index < 9; ++index) EXPECT_LT(flow_between(still.shot(index).view, deep.view), 1e-9);
}

TEST(Tour, RestsAtEachPlaceAndTurnsTheShortWay) {
  std::vector places{stop_at("home"), stop_at("seahorse"), stop_at("spiral")};
  places[0].view.rotation = 170;
  places[1].view.rotation = -170;
  const Tour tour(places, {.fps = 10, .holds = {0.0, 2.0, 0.5}});
  std::array<int, 3> rests{};
  for (int index = 0; index < tour.frames(); ++index) {
    const Shot shot = tour.shot(index);
    rests.at(shot.place) += shot.view == places[shot.place].view ? 1 : 0;
    if (rests[1] == 0) {
      EXPECT_GE(std::abs(shot.view.rotation), 170) << index;
    }
  }
  EXPECT_THAT(rests, ElementsAre(1, 21, 6));
  EXPECT_LT(flow_between(tour.shot(0).view, tour.shot(1).view), 0.02);  // a soft start

  const Tour turning(places, {.turn = 100});
  EXPECT_DOUBLE_EQ(turning.shot(0).view.rotation, 70);
  EXPECT_EQ(turning.shot(turning.frames() - 1).view, places[2].view);
  EXPECT_THAT(message_from([&] { Tour(places, {.frames = 2}); }), HasSubstr("at least 3 frames"));
}

TEST(Tour, LimitsAndStylesChangeWithoutAJump) {
  const std::vector places{stop_at("spiral", 2000), stop_at("kf-1e14", 200'000), stop_at("home", 100)};
  const Tour tour(places, {});
  const auto position = [](const Pose& pose) {
    return static_cast<double>(pose.blend.from) + pose.blend.share;
  };
  for (int index = 1; index < tour.frames(); ++index) {
    const Pose before = tour.pose(index - 1);
    const Pose pose = tour.pose(index);
    ASSERT_LT(std::abs(std::log(static_cast<double>(pose.limit) / static_cast<double>(before.limit))), 0.2)
        << index;
    ASSERT_THAT(position(pose) - position(before), AllOf(testing::Ge(0), testing::Lt(0.02))) << index;
    if (pose.log2_zoom > 8) {
      ASSERT_EQ(pose.limit, places[pose.place].view.iterations) << index;
    }
  }
}

TEST(Tour, PlacesAreMadeAlikeAndEachChangeIsTold) {
  std::vector places{stop_at("home"), stop_at("seahorse")};
  EXPECT_THAT(make_alike(places), IsEmpty());
  places[1].view.flip = true;
  places[1].view.width = 50;
  places[1].view.escape_radius = 1000;
  EXPECT_THAT(make_alike(places), ElementsAre(HasSubstr("32x18"), HasSubstr("mirror"), HasSubstr("1000")));
  EXPECT_EQ(places[1].view.im.text(), "-0.1127");
  EXPECT_THAT(make_alike(places), IsEmpty());
}

Tour winding_tour(bool flip) {
  std::vector places{stop_at("seahorse", 200), stop_at("home", 50), moved_aside(stop_at("seahorse", 300), 9)};
  places[0].view.rotation = 70;
  places[2].view.rotation = -35;
  for (Recipe& place : places) place.view.flip = flip;
  places.push_back(places[0]);
  return {places, {.fps = 3, .turn = 100}};
}

// A sample outside its keyframe would be left as it was.
TEST(Ladder, CoversEveryFrameOfATour) {
  for (const bool flip : {false, true}) {
    const Tour tour = winding_tour(flip);
    for (int index = 0; index < tour.frames(); ++index) {
      const Shot shot = tour.shot(index);
      const Ladder ladder(tour, shot.place);
      const int level = ladder.level_for(shot.view);
      const View key = ladder.view_of(level);
      EXPECT_GE(std::min(key.iterations, ladder.view_of(level + 1).iterations), shot.view.iterations);
      for (const PixelOffset corner : {PixelOffset{0, 0}, {32, 0}, {0, 18}, {32, 18}}) {
        const PixelOffset at = map_pixels(shot.view, key)(corner);
        ASSERT_TRUE(at.x > 0 && at.y > 0 && at.x < key.width - 1 && at.y < key.height - 1) << index;
      }
    }
  }
}

using TourKeyframes = EachBackend;

TEST_P(TourKeyframes, AFrameDoesNotDependOnThoseDrawnBefore) {
  const Tour tour = winding_tour(false);
  const FieldKind kind = FieldKind::needed_by({});
  const EngineOptions options{.backend = GetParam(), .kernel = {}};
  Progress progress;
  const Ladder ladder(tour, 2);
  Plan plan = make_plan(ladder.deepest(), options, progress);
  FilmEngine film_engine(plan, options, {ladder.deepest()}, 0);
  Keyframes in_order(ladder, 0, kind, film_engine, nullptr);
  for (int index = 0; index < tour.frames(); ++index) {
    if (tour.shot(index).place != 2) continue;
    const Recipe frame{tour.shot(index).view, {}, 1, std::nullopt};
    std::array images{Image(32, 18), Image(32, 18)};
    in_order.draw(frame, images[0], progress);
    Keyframes(ladder, 0, kind, film_engine, nullptr).draw(frame, images[1], progress);
    EXPECT_THAT(first_difference(images[0], images[1]), IsEmpty()) << index;
  }
}

INSTANTIATE_FOR_EACH_BACKEND(TourKeyframes);

}  // namespace
}  // namespace warpbrot::test
