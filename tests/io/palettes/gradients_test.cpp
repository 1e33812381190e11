// Positioned stops, other programs' gradients, and styles.
#include "base/text.h"
#include "colour/colours.h"
#include "colour/gradient.h"
#include "fractal/shade.h"
#include "fractal/srgb.h"
#include "io/locations/place.h"
#include "io/palettes/kf_colours.h"
#include "io/palettes/palette_file.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

using Levels = std::array<int, 3>;

Levels levels_of(LinearRgb light) {
  return {encode_srgb(light.red), encode_srgb(light.green), encode_srgb(light.blue)};
}

Levels levels_at(const Palette& palette, double position) {
  return levels_of(palette_light<false>(palette_planes(palette).data(), position));
}

MATCHER_P3(IsAbout, red, green, blue, "") {
  return std::abs(arg[0] - red) <= 3 && std::abs(arg[1] - green) <= 3 && std::abs(arg[2] - blue) <= 3;
}

std::string gradient_refusal(const std::string& text, std::string_view entry = {}) {
  return message_from([&] { read_palette(text, entry); });
}

TEST(Stops, LieAtTheirPositionsAndMayMakeAHardEdge) {
  const Palette palette = parse_palette("#ff0000@0.125,#00ff00@0.25,#0000ff@0.25,#ffffff@0.875");
  EXPECT_EQ(levels_at(palette, 0.125), (Levels{255, 0, 0}));
  EXPECT_THAT(levels_at(palette, 0.2499), IsAbout(8, 255, 0));
  EXPECT_EQ(levels_at(palette, 0.25), (Levels{0, 0, 255}));
  EXPECT_EQ(levels_at(palette, 0.875), (Levels{255, 255, 255}));
  const auto [red, green, blue] = levels_at(palette, 0.9999);
  EXPECT_THAT(levels_at(palette, 0), IsAbout(red, green, blue));
  EXPECT_TRUE(parse_palette(palette_text(palette)) == palette);
  // Half as light to the eye, which in linear light would be 188.
  EXPECT_THAT(levels_at(parse_palette("#000000@0,#ffffff@1"), 0.5), IsAbout(99, 99, 99));
}

TEST(Stops, EvenlyPlacedEqualKeysWithoutPositions) {
  EXPECT_THAT(palette_planes(parse_palette("#102030@0,#ffeedd@0.25,#808080@0.5,#4080c0@0.75")),
              testing::Pointwise(testing::FloatNear(1e-6),
                                 palette_planes(parse_palette("#102030,#ffeedd,#808080,#4080c0"))));
}

TEST(Stops, AreRefusedOutOfOrderOrHalfPlaced) {
  EXPECT_THAT(message_from([] { parse_palette("#000000@0.5,#ffffff@0.4"); }), HasSubstr("must not fall"));
  EXPECT_THAT(message_from([] { parse_palette("#000000@0.5,#ffffff"); }), HasSubstr("or none"));
  EXPECT_THAT(message_from([] { parse_palette("#000000@2"); }), HasSubstr("position"));
}

TEST(Ggr, BlendsEachSegmentAsGimpDoes) {
  const Palette palette = read_palette(
      "GIMP Gradient\nName: Three\n3\n"
      "0 0.1 0.5 0 0 0 1 1 0.5 0 1 0 0\n"
      "0.5 0.625 0.75 1 0 0 1 0 0 1 1 0 1 0 0\n"
      "0.75\t0.8 1 0 0 0 1 1 1 1 1 5 0\n");
  EXPECT_THAT(levels_at(palette, 0.1), IsAbout(128, 64, 0));
  EXPECT_THAT(levels_at(palette, 0.3), IsAbout(191, 96, 0));
  EXPECT_THAT(levels_at(palette, 0.625), IsAbout(0, 255, 0));  // from red to blue by rising hue
  EXPECT_THAT(levels_at(palette, 0.799), IsAbout(0, 0, 0));
  EXPECT_THAT(levels_at(palette, 0.801), IsAbout(255, 255, 255));
}

TEST(Ggr, NamesTheLineThatIsWrong) {
  const std::string start = "GIMP Gradient\n2\n0 0.2 0.5 0 0 0 1 1 1 1 1 0 0\n";
  EXPECT_THAT(gradient_refusal(start), HasSubstr("ends after 1 of 2 segments"));
  EXPECT_THAT(gradient_refusal(start + "0.5 0.7 1 0 0 0"), HasSubstr("line 4: a segment has 13 or 15"));
  EXPECT_THAT(gradient_refusal(start + "0.1 0.7 1 0 0 0 1 1 1 1 1 0 0"),
              HasSubstr("line 4: the segment overlaps"));
  EXPECT_THAT(gradient_refusal(start + "0.5 0.7 1 0 0 0 1 1 1 1 1 9 0"), HasSubstr("line 4: the blending"));
}

TEST(Gpl, IsItsColoursInOrder) {
  EXPECT_THAT(
      read_palette("GIMP Palette\nName: 2 of 3\nColumns: 4\n#\n  1   2   3\tgrey 0\n255 0 16 #ff0010\n").keys,
      testing::ElementsAre(0x010203U, 0xff0010U));
}

TEST(Ugr, GivesTheEntryThatIsNamed) {
  const std::string first =
      "Warm {\ngradient:\n  title=\"a } index=7\" smooth=yes rotation=-2 index=100 color=255\n  index=-100\n"
      "  color=16711680\nopacity:\n  index=0 opacity=255\n}\n";
  const std::string both = first + "Cool one {\ngradient:\n index=0 color=65280 }\n";
  const Palette warm{"", {0xff0000, 0x0000ff}, {0.25, 0.75}};
  EXPECT_TRUE(read_palette(first) == warm);
  EXPECT_TRUE(read_palette(both, "warm") == warm);
  EXPECT_THAT(read_palette(both, "Cool one").keys, testing::ElementsAre(0x00ff00U));
  EXPECT_TRUE(read_palette("comment {\n  Mine\n}\n" + first) == warm);
  EXPECT_THAT(
      read_palette("A {\ngradient:\n title=\"Cut \\\n  index=9 short\" index=0 color=65280\n}\n").keys,
      testing::ElementsAre(0x00ff00U));
  EXPECT_THAT(gradient_refusal(both), HasSubstr("one of 'Warm', 'Cool one'"));
  EXPECT_THAT(gradient_refusal(both, "Hot"), HasSubstr("no gradient 'Hot'"));
  EXPECT_THAT(gradient_refusal(first.substr(0, first.size() - 2)), HasSubstr("ends before"));
}

// Black at entry 0 of its 1024, and red at entry 512.
Levels kf_levels(const std::string& settings, const Sample& sample, int power = 2) {
  Recipe recipe;
  recipe.view.power = power;
  recipe.view.width = 640;
  recipe.view.height = 360;
  recipe.view.iterations = 1'000'000;
  apply_kf_colours("Colors: 0,0,0,0,0,255,\nInteriorColor: 30,20,10,\n" + settings, recipe);
  const Colours colours(recipe.style);
  return levels_of(shade(colours.shader(recipe.view), sample));
}

TEST(KfColours, PutEachMethodsValueAtItsEntry) {
  const auto at = [](std::uint64_t count, float distance = 1) { return Sample{count, {0, distance}}; };
  // Each of these comes to entry 256, which is half way up.
  for (const auto& [settings, sample] :
       {std::pair("", at(257)),
        {"IterDiv: 4\nColorOffset: 56", at(801)},
        {"ColorMethod: 1\nIterDiv: 0.5", at(16384)},
        {"ColorMethod: 2\nIterDiv: 0.25", at(262144)},
        {"ColorMethod: 3\nIterDiv: 0.026984", at(1000)},
        {"ColorMethod: 9\nIterDiv: 0.008078", at(1000)},
        {"ColorMethod: 11\nIterDiv: 0.0390625", at(10000)},
        {"ColorMethod: 1\nIterDiv: 0.01171875", at(10)},
        {"ColorMethod: 2\nIterDiv: 0.0078125", at(9)},
        {"ColorMethod: 3\nIterDiv: 0.0089945", at(11)},
        {"ColorMethod: 9\nIterDiv: 0.0047784", at(11)},
        {"ColorMethod: 10\nIterDiv: 0.0057466", at(11)},
        {"ColorMethod: 11\nIterDiv: 0.0078125", at(17)},
        {"ColorMethod: 5\nDifferences: 7", at(9, 1.0F / 256)},
        {"ColorMethod: 8\nDifferences: 7\nIterDiv: 0.0625", at(9, 1.0F / 256)},
        {"ColorMethod: 7\nDifferences: 7\nIterDiv: 0.0027076", at(9)},
        {"ColorMethod: 5\nDifferences: 3\nIterDiv: 0.01594", at(9)},
        {"ColorMethod: 7\nDifferences: 3\nIterDiv: 0.021676", at(9, 3.113e-5F)},
        {"ColorMethod: 5\nDifferences: 7\nIterDiv: 4", at(9, 1e-9F)}})
    EXPECT_THAT(kf_levels(settings, sample), IsAbout(128, 0, 0)) << settings;
  EXPECT_THAT(kf_levels("ColorMethod: 5\nDifferences: 3\nIterDiv: 0.010057", at(9), 3), IsAbout(128, 0, 0));
  EXPECT_EQ(kf_levels("", at(1'000'000)), (Levels{10, 20, 30}));
}

TEST(KfColours, ManyKeysAreBlendedInSrgbToo) {
  std::string keys = "Colors: ";
  for (int i = 0; i < 128; ++i) keys += "0,0,0,0,0,255,";
  Recipe recipe;
  apply_kf_colours(keys, recipe);
  EXPECT_THAT(levels_at(recipe.style.palette, 0.5 / 256), IsAbout(128, 0, 0));
}

TEST(KfColours, SlopesMixWithWhiteOrBlackByTheirArctangent) {
  // A slope of 1 mixes in half of SlopeRatio.
  const std::string slopes = "Slopes: 1\nDifferences: 7\nSlopePower: 50\nSlopeRatio: 40\nSlopeAngle: 0\n";
  const Levels lit = kf_levels(slopes, {513, {0, -50}});
  const Levels shaded = kf_levels(slopes, {513, {0, 50}});
  EXPECT_THAT(lit, IsAbout(255, 56, 56));
  EXPECT_THAT(shaded, IsAbout(208, 0, 0));
  EXPECT_EQ(kf_levels(slopes + "RotateAngle: 45", {513, {0, 0, -50}}), lit);
  EXPECT_EQ(kf_levels(slopes + "RotateAngle: 45\nImagPointsUp: 1", {513, {0, -50}}), lit);
}

class StyleFiles : public CommandTest {
 protected:
  Style style_after(const std::string& flags) {
    run_ok("render --backend cpu --size 24x16 -o a.png " + flags);
    return load_place(folder / "a.png").recipe.style;
  }
};

TEST_F(StyleFiles, ApplyToAnyPlaceAndAreFittedThere) {
  const std::string flags =
      " --palette #102030@0,#ffeedd@0.3 --colouring stripes --light 0.2 --interior period";
  run_ok("render seahorse --backend cpu --size 24x16 -o first.png" + flags);
  run_ok("render --save-style mine.style" + flags);
  const Style direct = style_after("kf-1e14" + flags);
  EXPECT_TRUE(style_after("kf-1e14 --style mine.style") == direct);
  EXPECT_TRUE(style_after("kf-1e14 --style first.png") == direct);
  EXPECT_EQ(style_after("--style mine.style --density 3").shading.density, 3);
}

TEST_F(StyleFiles, OneGradientLooksAlikeInEachFormat) {
  for (const char* name : {"dusk.ggr", "dusk.gpl", "dusk.ugr", "dusk.ugr:Dusk"}) {
    const Palette palette =
        style_after("--palette " + source_path("tests/fixtures/palettes/") + name).palette;
    EXPECT_EQ(palette.name, name);
    EXPECT_THAT(levels_at(palette, 0), IsAbout(26, 26, 77)) << name;
    EXPECT_THAT(levels_at(palette, 0.5), IsAbout(255, 128, 26)) << name;
  }
}

TEST_F(StyleFiles, AnotherProgramsPictureGivesItsColoursOrAnError) {
  const std::string pictures = source_path("tests/fixtures/pictures/");
  // Of the same length, so that the comment stays whole.
  write_file(folder / "kf.jpg", replaced(read_file(pictures + "kalles-fraktaler.jpg"),
                                         "BailoutRadiusPreset: 0", "Colors: 10,20,30,1,2,3"));
  const Style style = style_after("--own-colours kf.jpg");
  EXPECT_EQ(style.shading.transfer, Transfer::linear);
  EXPECT_EQ(style.palette.keys.front(), 0x1e140aU);
  EXPECT_THAT(run("render -o b.png --style " + pictures + "fraktaler-3.exr").err,
              HasSubstr("no colour settings"));
}

TEST_F(StyleFiles, AnotherProgramsScaleGoesWithItsMethod) {
  write_file(folder / "a.kfp", "Colors: 1,2,3,\nIterDiv: 900\nColorOffset: 100\n");
  write_file(folder / "a.par", "A {\n type=mandel corners=-2/2/-1.5/1.5 colors=000zzz00z\n}\n");
  for (const std::string file : {"a.kfp", "a.par"}) {
    const Style own = style_after("spiral --style " + file);
    EXPECT_EQ(own.shading.density, 1) << file;
    EXPECT_EQ(own.shading.offset, 0) << file;
    EXPECT_EQ(own.shading.transfer, Transfer::linear) << file;
    for (const char* method : {"stripes", "distance", "histogram"}) {
      const std::string flags = std::string("spiral --colouring ") + method;
      const Style fitted = style_after(flags);
      const Style changed = style_after((flags + " --style ").append(file));
      EXPECT_EQ(changed.shading.density, fitted.shading.density) << file << ' ' << method;
      EXPECT_EQ(changed.shading.transfer, fitted.shading.transfer) << file << ' ' << method;
      EXPECT_EQ(changed.curve, fitted.curve) << file << ' ' << method;
    }
  }
}

TEST_F(StyleFiles, AKfrWithoutColoursIsFitted) {
  write_file(folder / "a.kfr", "Re: 0\nIm: 0\nZoom: 1\nIterations: 50\n");
  EXPECT_TRUE(style_after("a.kfr --own-colours") == style_after("a.kfr"));
}

TEST_F(StyleFiles, NeitherTheyNorReportsReplaceThePlace) {
  style_after("spiral");
  const std::string before = read_file(folder / "a.png");
  for (const char* command :
       {"render a.png --save-style ./a.png", "render a.png -o b.png --json a.png",
        "animate home a.png -o frames/ --json a.png", "profile mandelbrot a.png --html a.png"})
    expect_refusal(command, "would replace 'a.png'");
  EXPECT_TRUE(read_file(folder / "a.png") == before);
}

TEST_F(StyleFiles, OfVersion2Open) {
  const Style style = style_after("--style " + source_path("tests/fixtures/style-v2.json"));
  EXPECT_EQ(palette_text(style.palette), "#102030@0,#ffeedd@0.3");
  EXPECT_EQ(style.shading.method, ColouringMethod::trap);
  EXPECT_EQ(style.shading.light, 0.2);
  EXPECT_TRUE(style.fitted.contains("density"));
}

TEST_F(StyleFiles, AKfrHasItsOwnColoursOnRequestAndSaysWhatIsIgnored) {
  write_file(folder / "a.kfr",
             "Re: 0\nIm: 0\nZoom: 1\nIterations: 50\nColors: 1,2,3,\nIterDiv: 2\nMultiColor: 1\nGLSL: x\n");
  EXPECT_THAT(run_ok("render a.kfr --size 8x8 -o a.png").err, HasSubstr("--own-colours"));
  EXPECT_THAT(run_ok("render a.kfr --size 8x8 -o a.png --own-colours").err,
              testing::AllOf(HasSubstr("ignored: MultiColor, GLSL"), testing::Not(HasSubstr("IterDiv"))));
  EXPECT_THAT(style_after("a.kfr --own-colours").curve, testing::ElementsAre(Knot{1, 0}, Knot{2049, 1}));
  EXPECT_THAT(run_ok("render seahorse a.kfr --own-colours --size 8x8 -o both/").err,
              HasSubstr("--own-colours changes nothing"));
  EXPECT_EQ(load_place(folder / "both/a.png").recipe.style.palette.name, "Kalles Fraktaler's");
  EXPECT_EQ(load_place(folder / "both/seahorse.png").recipe.style.palette.name, "sapphire");
  write_file(folder / "a.map", "1 2 3\n");
  EXPECT_THAT(run("render --style a.map -o b.png").err, HasSubstr("--palette"));
}

}  // namespace
}  // namespace warpbrot::test
