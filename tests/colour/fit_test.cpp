// Colours that follow the view.
#include "model/fit.h"

#include <algorithm>
#include <map>

#include "colour/colours.h"
#include "fractal/shade.h"
#include "io/images/png_reader.h"
#include "io/locations/place.h"
#include "model/scenes.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class Fit : public CommandTest {
 protected:
  Image drawn(const std::string& flags, const std::string& name = "a.png") {
    run_ok("render --backend cpu " + flags + " -o " + name);
    return decode_png_pixels(read_file(folder / name)).value_or(Image());
  }
  Style style_of(const std::string& flags) {
    drawn(flags);
    return load_place(folder / "a.png").recipe.style;
  }
};

// Evenly spread from `least` to `most`, all far from the set.
Census census_between(double least, double most) {
  Census census{.nearness = std::vector<double>(most_knots, 0.1)};
  for (int i = 0; i < most_knots; ++i)
    census.counts.push_back(std::lerp(least, most, i / (most_knots - 1.0)));
  return census;
}

double position_at(const Style& style, double count) {
  const Colours colours(style);
  const Shader shader = colours.shader({.iterations = limits::iterations});
  const double x = transferred(shader.transfer, count);
  double cycles = along_first_piece(shader.curve, x);
  for (int i = 0; i < shader.curve.hinge_count; ++i) cycles = bent(shader.curve.hinges[i], x, cycles);
  return palette_position(shader, {}, cycles);
}

double gap_in_palette(double a, double b) {
  return std::abs(std::remainder(a - b, 1.0));
}

TEST_F(Fit, LeavesAGivenCurveWhereItIs) {
  const Style style = style_of("spiral --size 16x16 --curve 100:0.25,9000:0.26");
  EXPECT_LT(gap_in_palette(position_at(style, 100), 0.25), 1e-9);
  EXPECT_LT(gap_in_palette(position_at(style, 9000), 0.26), 1e-9);
}

TEST_F(Fit, SlowShowsEveryScene) {
  std::vector<std::string> places{source_path("examples/places/feigenbaum.kfr") + " --size 24x24"};
  for (const Scene& scene : scenes()) {
    if (scene.name != "interior") places.push_back(std::string(scene.name) + " --size 64x64");
  }
  for (const std::string& place : places) {
    const Image escaped = drawn(place + " --palette #ffffff --edges 0 --light 0");
    const Image image = drawn(place);
    int outside = 0;
    int dark = 0;
    std::map<int, int> hues;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3) {
      if (escaped.rgb[at] == 0) continue;
      const double red = image.rgb[at];
      const double green = image.rgb[at + 1];
      const double blue = image.rgb[at + 2];
      ++outside;
      dark += 0.299 * red + 0.587 * green + 0.114 * blue < 24 ? 1 : 0;
      ++hues[static_cast<int>(
          std::floor(std::atan2(1.732 * (green - blue), 2 * red - green - blue) * 12 / 6.2832))];
    }
    EXPECT_LT(dark, 0.3 * outside) << place;
    EXPECT_GE(std::ranges::count_if(hues, [&](const auto& hue) { return hue.second > outside / 50; }), 3)
        << place;
  }
}

TEST_F(Fit, IsTheSameAtAnySize) {
  for (const std::string place :
       {"seahorse", "spiral", "kf-1e50 --colouring histogram", "kf-1e14 --colouring stripes"})
    EXPECT_TRUE(style_of(place + " --size 30x20") == style_of(place + " --size 7x61 --threads 1")) << place;
}

TEST_F(Fit, LeavesGivenFlagsTheirMeaning) {
  const std::string view = "kf-1e50 --size 30x20 ";
  const Image unfitted = drawn(view + "--no-fit");
  EXPECT_TRUE(drawn(view + "--density 1 --offset 0 --edges 1 --light 0.6") == unfitted);
  EXPECT_THAT(read_file(folder / "a.png"), HasSubstr(R"({"format":1,)"));
  EXPECT_FALSE(drawn(view) == unfitted);
  EXPECT_THAT(read_file(folder / "a.png"), HasSubstr(R"({"format":2,)"));
}

TEST_F(Fit, OfAStoredPictureStaysUntilItIsAskedFor) {
  const Image stored = drawn("kf-1e14 --size 30x20", "stored.png");
  EXPECT_TRUE(drawn("stored.png") == stored);
  const Style style = load_place(folder / "stored.png").recipe.style;
  EXPECT_TRUE(style_of("stored.png --zoom 1e3") == style);
  EXPECT_TRUE(style_of("stored.png --zoom 1e3 --fit") == style_of("kf-1e14 --size 30x20 --zoom 1e3"));
  for (const std::string flags :
       {"--density 3", "--colouring histogram", "--colouring trap", "--edges 2 --transfer log"})
    EXPECT_TRUE(drawn("stored.png " + flags) == drawn("kf-1e14 --size 30x20 " + flags)) << flags;
}

TEST_F(Fit, PicturesOfFormat2AreDrawnAsTheyWere) {
  for (const char* name : {"tests/fixtures/recipe-v2.png", "tests/fixtures/recipe-v2-stripes.png"})
    EXPECT_TRUE(drawn(source_path(name)) == decode_png_pixels(read_file(source_path(name)))) << name;
}

TEST_F(Fit, OneSampleOfAnAdaptivePictureIsOneSample) {
  const Image adaptive = drawn("--size 30x20 --adaptive", "adaptive.png");
  EXPECT_TRUE(drawn("adaptive.png") == adaptive);
  EXPECT_TRUE(drawn("adaptive.png --samples 1") == drawn("--size 30x20"));
}

TEST_F(Fit, IsOneForAllTheShardsOfAPoster) {
  const std::string poster = "kf-1e14 --size 40x32 --colouring histogram";
  const Image whole = drawn(poster, "whole.png");
  for (const char* shard : {"0/2", "1/2"})
    run_ok("render --backend cpu " + poster + " -o a.png --shard " + shard);
  EXPECT_TRUE(drawn(poster + " --assemble") == whole);
  EXPECT_TRUE(load_place(folder / "a.png").recipe == load_place(folder / "whole.png").recipe);
}

TEST(FitRules, ADensityDoesNotSpinThePalette) {
  const Census census = census_between(1e6, 1.2e6);
  Style style;
  leave_to_fit(style);
  const double usual = position_at(fitted_to(style, census), 1.1e6);
  style.fitted.erase("density");
  for (const double density : {0.013, 1.01, 77.0}) {
    style.shading.density = density;
    EXPECT_LT(gap_in_palette(position_at(fitted_to(style, census), 1.1e6), usual), 0.002);
  }
  Style other = fitted_to(style, census);
  other.shading.offset = offset_keeping_colour(other, census, 5);
  other.shading.density = 5;
  EXPECT_LT(gap_in_palette(position_at(other, 1.1e6), usual), 0.003);
}

TEST(FitRules, ADensityMeansTheSameWherePointsCrowd) {
  Census census = census_between(1e6, 9e6);
  census.nearness.assign(most_knots, 1e5);
  Style style;
  leave_to_fit(style);
  const Style fitted = fitted_to(style, census);
  EXPECT_EQ(fitted.shading.transfer, Transfer::log);
  Style given = fitted;
  given.fitted.erase("density");
  refit(given);
  EXPECT_EQ(given.shading.transfer, Transfer::usual);
  EXPECT_LT(gap_in_palette(position_at(given, 5e6), position_at(fitted, 5e6)), 0.002);
  const auto span = [&](const Style& each) {
    return position_at(each, census.counts[28]) - position_at(each, census.counts[1]);
  };
  EXPECT_NEAR(span(given), span(fitted), 1e-6);
  Census shaken = census;
  shaken.counts[16] *= 1.005;
  EXPECT_LT(gap_in_palette(position_at(fitted_to(style, shaken), 5e6), position_at(fitted, 5e6)), 0.01);
}

TEST(FitRules, AHistogramGivesEqualSharesEqualRoom) {
  Census census = census_between(1, 2);
  for (int i = 0; i < most_knots; ++i) census.counts[i] = 10 + std::pow(1.4, i);
  const Style style = fitted_to({.shading = {.method = ColouringMethod::histogram}}, census);
  for (int i = 0; i < most_knots; ++i) EXPECT_NEAR(position_at(style, census.counts[i]), i / 32.0, 1e-9);
}

TEST(FitRules, OneMappingSuitsAllTheViewsOfAVideo) {
  const std::vector<Census> censuses{census_between(3, 30), census_between(500, 9000),
                                     census_between(1e6, 1.0001e6)};
  for (const ColouringMethod method : {ColouringMethod::smooth, ColouringMethod::histogram}) {
    Style style{.shading = {.method = method}};
    leave_to_fit(style);
    const Style all = fitted_to_all(style, censuses);
    EXPECT_FALSE(needs_census(all));
    for (const Census& census : censuses) {
      EXPECT_THAT(position_at(all, census.counts[28]) - position_at(all, census.counts[1]),
                  testing::AllOf(testing::Gt(0.6), testing::Lt(3.2)));
    }
    const double last = censuses.back().counts[16];
    EXPECT_LT(gap_in_palette(position_at(all, last), position_at(fitted_to(style, censuses.back()), last)),
              1e-3);
  }
}

}  // namespace
}  // namespace warpbrot::test
