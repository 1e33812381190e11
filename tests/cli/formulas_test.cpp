// The other formulas through every command.
#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "model/scenes.h"
#include "render/pipeline.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class FormulaCommands : public CommandTest {
 protected:
  void expect_same_picture(const std::string& first, const std::string& second) {
    EXPECT_EQ(first_difference(read_png(folder / first), read_png(folder / second)), "") << second;
  }
};

TEST_F(FormulaCommands, RefuseWhatCannotBeDrawn) {
  for (const auto& [flags, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--power 1", "--power"},
           {"--power 2.5", "--power"},
           {"--power 17", "--power"},
           {"--formula celtic", "burning-ship"},
           {"--formula julia", "julia-re"},
           {"--julia-re 0.3", "julia-im is missing"},
           {"julia --julia-re none", "julia-re is missing"},
           {"--julia-re 3 --julia-im 4 --escape-radius 4.9",
            "too small for the Julia parameter, which is 5 from 0"},
           {"--power 16 --escape-radius 257", "too large for power 16, whose limit is 256"},
           {"--power 16 --julia-re 300 --julia-im 0", "past the limit of 256"},
           {"--power 4 --julia-re 0 --julia-im 1 --zoom 1e500001", "1e500000"},
           {"--stretch 0", "--stretch"},
           {"ship --minibrot", "does not apply to the Burning Ship"},
           {"julia --minibrot", "does not apply to a Julia set"},
           {"tricorn --kernel refill", "cannot draw the Tricorn"},
           {"julia --save-location a.kfr", "cannot hold a Julia set"}})
    expect_refusal("render -o a.png " + flags, cause);
  expect_refusal("animate julia home -o frames/", "all Julia sets or none");
}

TEST_F(FormulaCommands, StartWithAllOfTheirSet) {
  for (const Family family : {Family::mandelbrot, Family::burning_ship, Family::tricorn}) {
    for (int power = 2; power <= highest_power; ++power) {
      const View view =
          at_first_view({.width = 64, .height = 64, .iterations = 30, .family = family, .power = power});
      const std::vector<std::uint64_t> counts = reference_field(view, whole(view), Precision::f64).count;
      int inside = 0;
      for (int at = 0; at < 64 * 64; ++at) {
        if (counts[at] < 30) continue;
        ++inside;
        EXPECT_TRUE(at % 64 > 0 && at % 64 < 63 && at > 64 && at < 63 * 64) << set_name(view.formula());
      }
      EXPECT_GT(inside, 200) << set_name(view.formula());
    }
  }
  const Json view = json_of("render --formula burning-ship --zoom 3 --size 8x8 -o a.png")["view"];
  EXPECT_EQ(view["im"], "-0.5");
  EXPECT_EQ(view["zoom"], "3");
  EXPECT_EQ(view["formula"], "burning-ship");
  EXPECT_TRUE(view["julia_re"].is_null());
  EXPECT_EQ(json_of("render seahorse --power 3 --size 8x8 -o a.png")["view"]["re"], "-0.7453");
}

TEST_F(FormulaCommands, StoreARecipeThatTheFirstReleaseRefuses) {
  for (const char* settings : {"formula=tricorn", "power=3", "julia-re=0 julia-im=0", "stretch=2"})
    EXPECT_THAT(recipe_to_text({view_with(settings, 8, 8), {}, 1, {}}), HasSubstr(R"("format":2)"))
        << settings;
  run_ok("render --julia-re 0.12345678901234567890123456789 --julia-im=-0.7 --power 3 --size 40x30 -o a.png");
  EXPECT_EQ(json_of("render a.png -o b.png")["view"]["julia_re"], "0.12345678901234567890123456789");
  expect_same_picture("a.png", "b.png");
}

TEST_F(FormulaCommands, AreVerifiedAndGetALimit) {
  for (const char* place :
       {"--julia-re 0 --julia-im 1 --zoom 1e90", "tricorn --re=-1.9 --zoom 1e320", "cubic --minibrot"}) {
    const Json report =
        json_of(fmt::format("render {} --size 24x16 --iterations auto --verify 8 -o a.png", place));
    EXPECT_EQ(report["verify"]["wrong"], 0) << place;
    EXPECT_GE(report["verify"]["equal"], 6) << place;
  }
  EXPECT_EQ(
      json_of("render tricorn --re=-1.9 --zoom 1e320 --size 8x8 --iterations auto -o a.png")["view"]
                                                                                            ["iterations"],
      5000);
}

TEST_F(FormulaCommands, GetALimitThatLeavesNoFalseInteriorOrSaySoonThatTheyGaveUp) {
  const auto limit_of = [&](const std::string& flags) {
    return json_of("render --size 16x12 --iterations auto -o a.png " + flags)["view"]["iterations"]
        .get<int>();
  };
  // The orbit of 0 takes 6300 steps through the neck.
  EXPECT_GT(limit_of("--julia-re=-0.75 --julia-im 0.0005"), 6300);
  // Here it never ends, and the view's own orbits are short.
  EXPECT_EQ(limit_of("--julia-re=-0.75 --julia-im 0 --re 1.5 --zoom 1e20"), 1000);
  EXPECT_THAT(run_ok("render --formula burning-ship --re=-0.4 --im=-0.8 --zoom 1e5 --size 8x8 --iterations "
                     "auto -o a.png")
                  .err,
              HasSubstr("within 1024000 iterations"));
}

TEST_F(FormulaCommands, KeepThePointsOfAJuliaSetThatStartBeyondTheRadius) {
  const std::string place = "render julia --escape-radius 2 --zoom 0.5 --size 60x40 ";
  run_ok(place + "--palette ember -o direct.png");
  run_ok("render direct.png -o again.png");
  expect_same_picture("direct.png", "again.png");
  run_ok(place + "-o field.exr");
  run_ok("render field.exr --palette ember -o recoloured.png");
  expect_same_picture("direct.png", "recoloured.png");
}

TEST_F(FormulaCommands, AnimateLetsAStretchGrowFromTheWholeSet) {
  EXPECT_EQ(
      json_of("animate ship --stretch 8 --zoom 1e4 --size 16x12 --iterations 50 --frames 300 -o frames/")
          ["exact"],
      false);
  const auto stretch_in = [&](int index) {
    return load_place(folder / fmt::format("frames/frame-{:06}.png", index)).recipe.view.stretch;
  };
  EXPECT_EQ(stretch_in(0), 1);
  EXPECT_THAT(stretch_in(90), AllOf(testing::Gt(2), testing::Lt(4)));
  EXPECT_EQ(stretch_in(200), 8);
  EXPECT_THAT(run_ok("animate --power 5 --size 8x8 --frames 2 -o still/").err, HasSubstr("hardly moves"));
}

TEST_F(FormulaCommands, AreRecolouredFromAnExrAndDrawnInShards) {
  const std::string place =
      "render --julia-re 0 --julia-im 1 --zoom 1e30 --stretch 2 --size 48x40 --colouring stripes ";
  run_ok(place + "-o direct.png");
  run_ok(place + "-o field.exr");
  EXPECT_EQ(json_of("render field.exr -o recoloured.png")["recoloured"], true);
  expect_same_picture("direct.png", "recoloured.png");
  for (const char* shard : {"--shard 0/2", "--shard 1/2", ""}) run_ok(place + "-o sharded.png " + shard);
  expect_same_picture("direct.png", "sharded.png");
}

TEST_F(FormulaCommands, AnimateMovesTheJuliaParameterInAStraightLine) {
  run_ok("render --julia-re=-0.8 --julia-im 0.2 --size 24x16 -o a.png");
  run_ok("render --julia-re=-0.4 --julia-im 0.6 --size 24x16 -o b.png");
  EXPECT_EQ(json_of("animate a.png b.png --frames 41 --hold 0 --ease none -o frames/")["exact"], true);
  const auto frame = [&](int index) {
    return load_place(folder / fmt::format("frames/frame-{:06}.png", index)).recipe.view;
  };
  EXPECT_EQ(frame(0), load_place(folder / "a.png").recipe.view);
  EXPECT_EQ(frame(40), load_place(folder / "b.png").recipe.view);
  for (const int index : {10, 20, 30}) {
    const View view = frame(index);
    EXPECT_NEAR(view.julia_re.value_or(Decimal()).to_double(), -0.8 + index * 0.01, 1e-3);
    EXPECT_NEAR(view.julia_im.value_or(Decimal()).to_double(), 0.2 + index * 0.01, 1e-3);
    EXPECT_NEAR(view.zoom.to_double(), 1.1, 2e-3);
  }
}

TEST_F(FormulaCommands, AnimateZoomsThroughEveryPrecisionFromKeyframes) {
  const std::string place = "--julia-re 0 --julia-im 1 --im 1 --zoom 1e14 --size 16x12 --iterations 200 ";
  EXPECT_EQ(json_of("animate " + place + "--frames 900 -o frames/")["exact"], false);
  const Image last = read_png(folder / "frames/frame-000899.png");
  run_ok("render frames/frame-000899.png --samples 4 -o alone.png");
  const Image alone = read_png(folder / "alone.png");
  double difference = 0;
  for (std::size_t i = 0; i < last.rgb.size(); ++i) difference += std::abs(last.rgb[i] - alone.rgb[i]);
  EXPECT_LT(difference / static_cast<double>(last.rgb.size()), 12);
}

TEST_F(FormulaCommands, TheLabProfilesThemWithTheKernelsThatDrawThem) {
  const Json report = json_of("profile mandelbrot julia --size 64x32 --backend cpu");
  EXPECT_EQ(report["settings"]["julia_im"], "0.1889");
  EXPECT_GT(row_of(report, "simd, no shortcuts")["ceiling_pct"], 0);
  EXPECT_GT(row_of(report, "fast")["warp_efficiency_pct"]["predicted"], 0);
  EXPECT_THROW(row_of(report, "refill"), std::runtime_error);
  EXPECT_TRUE(
      row_of(json_of("profile mandelbrot --power 3 --size 32x8 --backend cpu"), "scalar")["ceiling_pct"]
          .is_null());
}

TEST_F(FormulaCommands, TheLessonOnTheAbsoluteValueHalvesTheLanesWithABranchSlow) {
  const Json report = json_of("profile abs --backend cpu");
  EXPECT_NEAR(row_of(report, "branch")["warp_efficiency_pct"]["predicted"], 51, 2);
  EXPECT_GT(row_of(report, "select")["warp_efficiency_pct"]["predicted"], 99);
}

using GpuFormulaCommands = GpuCommandTest;

TEST_F(GpuFormulaCommands, TheLabsKernelsAreVerifiedAndMatchTheModel) {
  const Json lesson = json_of("profile abs");
  for (const char* form : {"branch", "short if", "select"}) {
    const Json efficiency = row_of(lesson, form)["warp_efficiency_pct"];
    EXPECT_NEAR(efficiency["instrumented"], efficiency["predicted"], 0.01) << form;
  }
  for (const char* place : {"julia", "ship", "cubic", "julia --precision perturbed"})
    EXPECT_EQ(row_of(json_of(fmt::format("profile mandelbrot {} --size 128x64", place)), "fast")["verified"],
              true)
        << place;
}

}  // namespace
}  // namespace warpbrot::test
