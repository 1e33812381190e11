// What a canvas does not do again, or at all, from one picture to the next.
#include <sys/resource.h>

#include <atomic>
#include <thread>

#include "explorer/navigator.h"
#include "explorer/painter.h"
#include "render/pipeline.h"
#include "tests/support/engines.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

// The CPU under any name, which reports the times that it is told to.
class PacedEngine final : public Engine {
 public:
  [[nodiscard]] Backend backend() const override { return poses_as; }
  [[nodiscard]] std::string description() const override { return "paced"; }
  StageTimes run(const Job& job, Progress& progress) override {
    shared_engine(Backend::cpu).run(job, progress);
    double samples = 0;
    double kept = 0;
    for (const Layer& layer : job.layers) {
      samples += std::holds_alternative<Grid>(layer.source) ? static_cast<double>(job.patch.size()) : 0;
      kept += layer.keep.count != nullptr ? static_cast<double>(job.patch.size()) : 0;
    }
    samples_kept += kept;
    return {ms_per_job + samples * ms_per_sample, 0, kept * ms_per_download};
  }

  Backend poses_as = Backend::cpu;
  double ms_per_job = 0;
  double ms_per_sample = 4e-3;
  double ms_per_download = 0;
  double samples_kept = 0;
};

class CanvasReuse : public testing::Test {
 protected:
  void aim() { canvas.aim(recipe, precision, engine, progress); }
  void work() { canvas.work(engine, {}, 14, progress); }

  // Returns the samples that it took.
  std::uint64_t settle() {
    const std::uint64_t before = canvas.samples_iterated();
    for (aim(); canvas.stage() != explorer::Stage::settled;) work();
    return canvas.samples_iterated() - before;
  }

  void zoom(double factor) {
    explorer::Navigator navigator(recipe.view);
    navigator.zoom(factor, {170, 90});
    recipe.view = navigator.view();
  }

  void pan(int right, int down) {
    explorer::Navigator navigator(recipe.view);
    navigator.pan(right, down);
    recipe.view = navigator.view();
  }

  Image rendered(int samples) {
    Recipe wanted = recipe;
    wanted.samples = samples;
    return render_image(wanted, {precision}, shared_engine(Backend::cpu), progress);
  }

  void expect_to_settle_as_render() {
    settle();
    EXPECT_THAT(first_difference(canvas.picture(), rendered(recipe.samples)), IsEmpty());
  }

  Recipe recipe{scene_view("seahorse", 301, 203, 500), {}, 2, std::nullopt};
  Precision precision = Precision::f64;
  PacedEngine engine;
  Progress progress;
  explorer::Canvas canvas;
};

TEST_F(CanvasReuse, AWholeNewPictureIsLentAndNotCopied) {
  engine.ms_per_sample = 1e-5;
  settle();
  zoom(1.1);
  aim();
  EXPECT_FALSE(canvas.is_drawn());
  work();
  const std::uint8_t* const painted = canvas.picture().rgb.data();
  const auto lent = std::make_shared<Image>();
  canvas.lend_picture(lent);
  EXPECT_EQ(lent->rgb.data(), painted);

  const Image sharp = rendered(1);
  pan(5, 5);
  expect_to_settle_as_render();
  EXPECT_THAT(first_difference(*lent, sharp), IsEmpty());
}

TEST_F(CanvasReuse, FramesThatAreHeldStayAsTheyWereWhileThePainterGoesOn) {
  explorer::Painter painter(2, nullptr, [] {});
  std::vector<std::pair<std::shared_ptr<const explorer::Frame>, Image>> held;
  for (int round = 0; round < 8; ++round) {
    if (round % 2 == 0) zoom(1.2);
    recipe.style.shading.offset += 0.1;
    for (painter.ask({recipe, {}, std::nullopt}); !painter.idle();)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (round % 3 != 1) held.emplace_back(painter.frame(), rendered(recipe.samples));
  }
  for (const auto& [frame, picture] : held) EXPECT_THAT(first_difference(frame->picture, picture), IsEmpty());
}

TEST_F(CanvasReuse, ThePainterYieldsToInputButNotWhollyToOtherPrograms) {
  const auto niceness = [] { return getpriority(PRIO_PROCESS, 0); };  // on Linux, the calling thread's
  std::atomic<int> painters = niceness();
  explorer::Painter painter(1, nullptr, [&] { painters = niceness(); });
  painter.ask({recipe, {}, std::nullopt});
  while (!painter.idle()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(painters, std::min(niceness() + 5, 19));
}

TEST_F(CanvasReuse, GoingBackToAnyEarlierColouringIteratesNothing) {
  recipe.view = scene_view("seahorse", 61, 43, 300);
  const std::vector<Shading> history{{.interior = Interior::period},
                                     {.method = ColouringMethod::stripes},
                                     {.method = ColouringMethod::stripes, .stripes = 7},
                                     {.method = ColouringMethod::trap}};
  for (const Shading& shading : history) {
    recipe.style.shading = shading;
    EXPECT_GT(settle(), 0U);
  }
  recipe.style.shading.trap = Trap::point;
  aim();
  work();
  for (const int step : {3, 2, 1, 0, 1, 3}) {
    recipe.style.shading = history[step];
    EXPECT_EQ(settle(), 0U) << step;
    expect_to_settle_as_render();
  }
  pan(4, 0);
  expect_to_settle_as_render();
  recipe.style.shading = history[1];
  expect_to_settle_as_render();
}

class LargeWindowOnAnAccelerator : public CanvasReuse {
 protected:
  // As if this small picture took 6 ms to compute and 18 ms to download.
  LargeWindowOnAnAccelerator() {
    engine.poses_as = Backend::cuda;
    engine.ms_per_sample = 1e-4;
    engine.ms_per_download = 3e-4;
  }

  // Returns the share of the frame's samples that were downloaded.
  double next_frame() {
    engine.samples_kept = 0;
    aim();
    work();
    EXPECT_NE(canvas.stage(), explorer::Stage::sharpening);
    EXPECT_THAT(first_difference(canvas.picture(), rendered(1)), IsEmpty());
    return engine.samples_kept / (301 * 203);
  }
};

TEST_F(LargeWindowOnAnAccelerator, DownloadsTheFieldOnlyOnceTheViewRests) {
  for (const int samples : {1, 2}) {
    recipe.samples = samples;
    settle();
    for (int frame = 0; frame < 6; ++frame) {
      frame % 3 == 0 ? pan(9, -4) : zoom(1.1);
      if (frame == 4) recipe.style.shading.offset += 0.3;
      EXPECT_LT(next_frame(), 0.07);
      EXPECT_FALSE(canvas.has_field());
      EXPECT_EQ(canvas.scan()->view, recipe.view);
    }
    recipe.style.shading.offset += 0.3;
    next_frame();
    expect_to_settle_as_render();
    recipe.style.shading.offset += 0.3;
    EXPECT_EQ(settle(), 0U);
    expect_to_settle_as_render();
  }
}

TEST_F(LargeWindowOnAnAccelerator, StillRaisesTheLimitOnTheWay) {
  recipe.view = scene_view("spiral", 301, 203, 1000);
  settle();
  zoom(1.1);
  EXPECT_LT(next_frame(), 0.07);
  EXPECT_GT(canvas.suggested_limit(), 1000U);
}

TEST_F(LargeWindowOnAnAccelerator, DownloadsEachFrameForTheLensOrWhereThatIsQuicker) {
  settle();
  canvas.set_needs_field(true);
  zoom(1.1);
  EXPECT_EQ(next_frame(), 1);
  canvas.set_needs_field(false);

  engine.ms_per_job = 25;  // the slowest sample, which a scan would wait for too
  zoom(1.1);
  next_frame();
  zoom(1.1);
  EXPECT_EQ(next_frame(), 1);

  engine.ms_per_job = 0;
  engine.ms_per_download = 3e-5;
  for (int frame = 0; frame < 3; ++frame) {
    zoom(1.1);
    EXPECT_EQ(next_frame(), 1);
  }
}

double mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.rgb.size(); ++i) sum += std::abs(a.rgb[i] - b.rgb[i]);
  return sum / static_cast<double>(a.rgb.size());
}

class Glides : public CanvasReuse {
 protected:
  // The engine's pace allows each frame 7,000 samples, for 61,103 pixels.
  void glide(int frames, double factor) {
    for (int frame = 0; frame < frames; ++frame) {
      const std::uint64_t before = canvas.samples_iterated();
      zoom(factor);
      aim();
      ASSERT_TRUE(canvas.is_gliding());
      work();
      EXPECT_LT(canvas.samples_iterated() - before, 7600U);
    }
  }

  // In the errors of a picture with every pixel iterated, as against an antialiased one.
  double error() {
    const Image truth = rendered(16);
    return mean_difference(canvas.picture(), truth) / mean_difference(rendered(1), truth);
  }
};

TEST_F(Glides, LookAboutAsGoodAsWholePicturesForAnEighthOfTheSamples) {
  recipe.view.rotation = 25;
  settle();
  glide(60, 1.05);
  EXPECT_LT(error(), 1.3);
  glide(60, 1 / 1.05);
  EXPECT_LT(error(), 1.3);
  expect_to_settle_as_render();
}

TEST_F(Glides, LightOldSamplesAsNewOnes) {
  recipe.view = view_with("re=0.4 im=0.7 zoom=30", 301, 203);
  recipe.style.shading.method = ColouringMethod::distance;
  settle();
  glide(40, 1.06);
  EXPECT_LT(mean_difference(canvas.picture(), rendered(1)), 1);
}

TEST_F(Glides, GoOnThroughChangesOfColourLimitAndReference) {
  recipe.view = scene_view("kf-1e14", 301, 203);
  recipe.samples = 1;
  precision = Precision::perturbed;
  settle();
  glide(5, 1.07);
  recipe.style.shading.offset = 0.4;
  recipe.view.iterations *= 2;
  glide(5, 1.07);
  EXPECT_LT(error(), 1.3);
  canvas.end_glide();
  work();
  recipe.style.shading.offset = 0.7;
  aim();
  EXPECT_LT(error(), 1.3);
  expect_to_settle_as_render();
}

TEST_F(Glides, LeaveNoTraceHoweverTheyAreInterrupted) {
  for (int round = 0; round < 120; ++round) {
    zoom(round % 11 == 0 ? 5 : round % 3 == 0 ? 1 : 0.8);
    if (round % 5 == 0) pan(round % 13 - 6, 3);
    if (round % 17 == 0) recipe.view.rotation += 10;
    if (round % 7 == 0) recipe.style.shading.offset += 0.1;
    if (round % 19 == 0)
      recipe.style.shading.method = round % 2 == 0 ? ColouringMethod::trap : ColouringMethod::smooth;
    if (round % 37 == 0) recipe.view.width -= 10;
    engine.poses_as = round % 23 == 22 ? Backend::cuda : Backend::cpu;
    aim();
    if (round % 6 == 1) canvas.end_glide();
    for (int piece = 0; piece < round % 4 && canvas.stage() != explorer::Stage::settled; ++piece) work();
    if (round % 20 == 19) expect_to_settle_as_render();
  }
}

TEST_F(Glides, AreNotForAnEngineThatKeepsUp) {
  engine.ms_per_sample = 1e-4;
  settle();
  zoom(1.05);
  aim();
  work();
  EXPECT_THAT(first_difference(canvas.picture(), rendered(1)), IsEmpty());
}

TEST_F(Glides, StartEvenIfTheLastPieceWasQuick) {
  for (aim(); !canvas.has_field();) work();
  engine.ms_per_sample = 1e-5;
  settle();
  engine.ms_per_sample = 4e-3;
  glide(1, 1.05);
}

}  // namespace
}  // namespace warpbrot::test
