// Moving about, without a window.
#include "explorer/gestures.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using explorer::Button;
using explorer::Gestures;
using explorer::Navigator;

// How far the point that was at `was` is now from `now`, in pixels.
double slip(const View& before, const View& after, PixelOffset was, PixelOffset now) {
  const PixelOffset moved = map_pixels(before, after)(was);
  return std::hypot(moved.x - now.x, moved.y - now.y);
}

void come_to_rest(Gestures& gestures) {
  for (int frame = 0; frame == 0 || gestures.moving(); ++frame) {
    ASSERT_LT(frame, 200);
    gestures.advance(0.016);
  }
}

TEST(Navigator, ZoomKeepsItsAnchorAtAnyDepthAndAngle) {
  for (const char* scene : {"home", "spiral", "kf-1e1086"}) {
    View view = scene_view(scene, 801, 600);
    view.rotation = 33;
    view.flip = true;
    Navigator navigator(view);
    EXPECT_TRUE(navigator.zoom(7.3, {100, 450}));
    EXPECT_LT(slip(view, navigator.view(), {100, 450}, {100, 450}), 1e-4) << scene;
    EXPECT_NEAR(map_pixels(view, navigator.view()).scale(), 7.3, 1e-9);
  }
}

TEST(Navigator, FourHundredDoublingsInAndOutReturnToTheStart) {
  Navigator navigator{View()};
  for (int i = 0; i < 400; ++i) navigator.zoom(2, {123, 777});
  EXPECT_EQ(navigator.view().zoom.text().substr(0, 6), "3.4429");
  for (int i = 0; i < 400; ++i) navigator.zoom(0.5, {123, 777});
  EXPECT_EQ(describe(navigator.view()), describe(View()));
}

TEST(Navigator, APanMovesByWholePixels) {
  for (const char* scene : {"home", "kf-4e533"}) {
    Navigator navigator(scene_view(scene, 300, 200));
    navigator.zoom(1.37, {5, 5});
    const View before = navigator.view();
    navigator.pan(17, -4);
    const auto pan = whole_pixel_pan(before, navigator.view());
    ASSERT_TRUE(pan) << scene;
    EXPECT_EQ(std::pair(pan->x, pan->y), std::pair(17.0, -4.0));
  }
}

TEST(Navigator, TheZoomStopsAtItsLimitsAndCanLeaveThem) {
  Navigator navigator{View()};
  EXPECT_FALSE(navigator.zoom(1e-9, {500, 500}));
  EXPECT_EQ(navigator.view().zoom.text(), "0.001");
  EXPECT_TRUE(navigator.zoom(2, {500, 500}));
  navigator.go_to({.zoom = Decimal("9e999999")});
  EXPECT_FALSE(navigator.zoom(2, {500, 500}));
  EXPECT_EQ(navigator.view().zoom.text(), "1e1000000");
  EXPECT_TRUE(navigator.zoom(0.5, {500, 500}));
}

TEST(Gestures, TheWheelKeepsThePointUnderThePointerAtAnyDisplayScale) {
  for (const double scale : {1.0, 1.5, 2.0}) {
    Navigator navigator{View()};
    Gestures gestures(navigator);
    gestures.set_scale(scale);
    gestures.point_at(101, 333);
    gestures.wheel(4);
    come_to_rest(gestures);
    const PixelOffset under{101 * scale, 333 * scale};
    EXPECT_LT(slip(View(), navigator.view(), under, under), 1e-4);
    EXPECT_EQ(navigator.view().zoom.text(), "5.3332");
  }
}

TEST(Gestures, ADragPansAndAHeldButtonZooms) {
  Navigator navigator{View()};
  Gestures gestures(navigator);
  gestures.set_scale(2);
  gestures.point_at(100, 100);
  gestures.press(Button::left, {});
  gestures.point_at(130, 90);
  gestures.release(Button::left);
  EXPECT_LT(slip(View(), navigator.view(), {200, 200}, {260, 180}), 1e-9);

  for (const Button button : {Button::left, Button::right}) {
    const View before = navigator.view();  // NOLINT(performance-unnecessary-copy-initialization): it changes
    gestures.press(button, {});
    for (int frame = 0; frame < 60; ++frame) gestures.advance(0.016);
    gestures.release(button);
    come_to_rest(gestures);
    EXPECT_GT(std::log2(map_pixels(before, navigator.view()).scale()) * (button == Button::left ? 1 : -1), 1);
    EXPECT_LT(slip(before, navigator.view(), {260, 180}, {260, 180}), 1e-4);
  }
}

TEST(Gestures, ABoxFillsTheWindowAndRotationFollowsTheHand) {
  Navigator navigator{View()};
  Gestures gestures(navigator);
  const auto drag = [&](explorer::Modifiers modifiers, PixelOffset from, PixelOffset to) {
    gestures.point_at(from.x, from.y);
    gestures.press(Button::left, modifiers);
    gestures.point_at(to.x, to.y);
    gestures.release(Button::left);
  };
  drag({.shift = true}, {300, 200}, {100, 100});
  EXPECT_LT(slip(View(), navigator.view(), {100, 150}, {0, 500}), 1e-4);
  const View before = navigator.view();
  drag({.control = true}, {900, 500}, {500, 900});
  EXPECT_LT(slip(before, navigator.view(), {900, 500}, {500, 900}), 1e-4);
}

TEST(Gestures, AWholeGestureIsOneStepForUndo) {
  Navigator navigator{View()};
  std::vector<View> checkpoints;
  navigator.on_checkpoint = [&] { checkpoints.push_back(navigator.view()); };
  Gestures gestures(navigator);
  for (int notch = 0; notch < 5; ++notch) {
    gestures.wheel(1);
    gestures.advance(0.016);
  }
  come_to_rest(gestures);
  EXPECT_NE(navigator.view(), View());
  EXPECT_THAT(checkpoints, ElementsAre(View()));
}

}  // namespace
}  // namespace warpbrot::test
