#include "explorer/autopilot.h"

#include "explorer/navigator.h"
#include "model/scenes.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

explorer::Frame scanned_frame(const View& view) {
  explorer::Scan scan(view);
  scan.field = iterate(shared_engine(Backend::cpu), view, scan.patch(), {}, Channels::tracked());
  explorer::Frame frame;
  frame.scan = std::make_shared<explorer::Scan>(std::move(scan));
  return frame;
}

struct Dive {
  View end;
  int frames_backing_out = 0;
  double mean_swerve = 0;  // of the aim from one frame to the next, in pixels
};

// At 60 frames and two doublings a second, with a scan of every sixth frame.
Dive dive_from(const View& start, int frames) {
  explorer::Navigator navigator(start);
  explorer::Autopilot autopilot;
  explorer::Frame frame;
  Dive dive;
  std::optional<PixelOffset> last;
  for (int i = 0; i < frames; ++i) {
    if (i % 6 == 0) frame = scanned_frame(navigator.view());
    const std::optional<PixelOffset> aim = autopilot.aim(frame, navigator.view());
    if (aim && last) dive.mean_swerve += std::hypot(aim->x - last->x, aim->y - last->y) / frames;
    dive.frames_backing_out += aim ? 0 : 1;
    last = aim;
    navigator.zoom(std::exp2((aim ? 1 : -1) / 30.0),
                   aim.value_or(PixelOffset{start.width / 2.0, start.height / 2.0}));
  }
  dive.end = navigator.view();
  return dive;
}

void expect_detail_in(const View& view) {
  const Field field = scanned_frame(view).scan->field;
  double clear = 0;
  double near = 0;
  for (std::size_t at = 0; at < field.count.size(); ++at) {
    const double distance = std::hypot(field[Channel::distance_x][at], field[Channel::distance_y][at]);
    clear += distance > 0.1 ? 1 : 0;
    near += distance > 0.1 && distance < 4 ? 1 : 0;
  }
  EXPECT_GT(clear / static_cast<double>(field.count.size()), 0.4) << describe(view);
  EXPECT_GT(near / static_cast<double>(field.count.size()), 0.05) << describe(view);
}

TEST(Autopilot, DivesSteadilyIntoDetailInAnyFormula) {
  for (const char* scene : {"home", "ship", "tricorn", "cubic", "julia"}) {
    const Dive dive = dive_from(scene_view(scene, 400, 300, 3000), 750);
    EXPECT_EQ(dive.frames_backing_out, 0) << scene;
    EXPECT_LT(dive.mean_swerve, 2) << scene;
    expect_detail_in(dive.end);
  }
}

TEST(Autopilot, BacksOutOfTheInteriorAndOfFlatGroundAndThenDivesAgain) {
  for (const char* place : {"re=-0.2 im=0 zoom=300", "re=0.6 im=0.6 zoom=300"}) {
    const Dive dive = dive_from(view_with(place, 400, 300), 800);
    EXPECT_GT(dive.frames_backing_out, 60) << place;
    EXPECT_LT(dive.frames_backing_out, 270) << place;
    expect_detail_in(dive.end);
  }
}

TEST(Autopilot, HoldsTheMiddleUntilThereIsAScanOfThisSet) {
  explorer::Autopilot autopilot;
  const View view = scene_view("home", 400, 300);
  EXPECT_EQ(autopilot.aim({}, view)->x, 200);
  EXPECT_EQ(autopilot.aim(scanned_frame(scene_view("ship", 400, 300)), view)->y, 150);
}

}  // namespace
}  // namespace warpbrot::test
