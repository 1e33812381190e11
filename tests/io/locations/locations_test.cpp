// Other programs' locations.
#include <complex>
#include <numbers>
#include <sstream>

#include "base/text.h"
#include "base/text_file.h"
#include "io/images/png_writer.h"
#include "io/locations/f3_toml.h"
#include "io/locations/kfr.h"
#include "io/locations/recipe_text.h"
#include "model/geometry.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

using namespace std::string_literals;
using Complex = std::complex<double>;
using testing::StartsWith;

const std::string kfr = "Re: 0\nIm: 0\nZoom: 1\nIterations: 9\n";
const std::string f3 = "location.real = '0'\n";
const std::string xpf = "(view 0 0 4 4)\n";
constexpr std::array<const char*, 3> turned_files{"turned.kfr", "turned.f3.toml", "turned.xpf"};

std::string fixture(const std::string& name) {
  return read_file(source_path("tests/fixtures/formats/" + name));
}

Place place_in(const std::string& bytes, std::optional<Size> size = {}) {
  std::istringstream file(bytes);
  return read_place(file, size);
}

View view_in(const std::string& bytes, std::optional<Size> size = {}) {
  return place_in(bytes, size).recipe.view;
}

std::string refusal(const std::string& bytes) {
  return message_from([&] { place_in(bytes); });
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

// Of the point 3 pixels right of the centre and 1 below it, in a picture whose pixels are 1 apart.
void expect_offset(const std::string& text, Complex expected) {
  const BigComplex offset = plane_offset(view_in(text, Size{8, 4}), {3, 1});
  EXPECT_NEAR(offset.re.to_double(), expected.real(), 1e-12) << text;
  EXPECT_NEAR(offset.im.to_double(), expected.imag(), 1e-12) << text;
}

const Complex down{3, 1};
const Complex up{3, -1};
const Complex turn = std::polar(1.0, std::numbers::pi / 6);

TEST(Framing, OfKallesFraktaler) {
  expect_offset(kfr, down);
  expect_offset(kfr + "RotateAngle: 30", turn * down);
  expect_offset(kfr + "RotateAngle: 30\nImagPointsUp: 1", std::conj(turn * down));
  expect_offset(kfr + "Rotate: 0.5", std::polar(1.0, -0.5) * down);
  expect_offset(kfr + "Rotate: 0.5\nRotateAngle: 0", down);
}

TEST(Framing, OfFraktaler3) {
  expect_offset(f3, up);
  expect_offset(f3 + "transform.rotate = 30.0", turn * up);
  expect_offset(f3 + "[transform]\nrotate = 30.0\nreflect = true", down / turn);
  expect_offset(f3 + "[transform]\nrotate = 30.0\nvertical_flip = true", turn * down);
  expect_offset(f3 + "[transform]\nrotate = 30.0\nreflect = true\nvertical_flip = true", up / turn);
}

// Twice as far along the direction of `turn`, and half as far across it.
Complex stretched_along(Complex offset, Complex direction) {
  offset /= direction;
  return Complex(2 * offset.real(), offset.imag() / 2) * direction;
}

TEST(Framing, OfAStretch) {
  const Complex quarter = std::polar(1.0, std::numbers::pi / 4);
  const std::string kf = kfr + "RotateAngle: 45\nStretchAngle: 30\nStretchAmount: 1\n";
  expect_offset(kf, stretched_along(quarter * down, turn));
  expect_offset(kf + "ImagPointsUp: 1", std::conj(stretched_along(quarter * down, turn)));
  const std::string toml = f3 + "[transform]\nrotate = 45.0\nstretch_angle = 30.0\nstretch_amount = 100.0\n";
  expect_offset(toml, quarter * stretched_along(up, turn));
  expect_offset(toml + "reflect = true", stretched_along(down, turn) / quarter);
  expect_offset(toml + "vertical_flip = true", quarter * stretched_along(down, turn));
}

TEST(Locations, HaveTheirProgramsFormulas) {
  using enum Family;
  const std::string hybrid = kfr + "UseHybridFormula: 1\nHybridFormula: 0/1|";
  const std::string step = f3 + "[[formula]]\n";
  for (const auto& [text, formula] : std::initializer_list<std::pair<std::string, Formula>>{
           {kfr + "Power: 7", {mandelbrot, 7}},
           {kfr + "FractalType: 1\nPower: 3", {burning_ship, 3}},
           {kfr + "FractalType: 4", {tricorn, 2}},
           {hybrid + "1,1,0,0,12,1,0;0,0,0,0,0,0,0;0", {burning_ship, 12}},
           {hybrid + "0,0,1,0,4,1,0;0,0,0,0,0,0,0;0", {tricorn, 4}},
           {step + "abs_x = true\nabs_y = true", {burning_ship, 2}},
           {step + "neg_y = true\npower = 5\n[[formula]]\nopcodes = 'negy store sqr sqr mul add'",
            {tricorn, 5}},
           {step + "opcodes = 'absx absy store sqr mul sqr add'", {burning_ship, 6}},
           {xpf + "(formula 'mandel9)(julia #t)(juliaseed 0.5 1)", {mandelbrot, 9, true}},
           {xpf + "(formula 'mbar)(juliaseed 0.5 1)", {tricorn, 2}}})
    EXPECT_TRUE(view_in(text).formula() == formula) << text;
  EXPECT_EQ(view_in(xpf + "(juliaseed 0.5 -1.00000000000000000001)(julia #t)").julia_im,
            Decimal("-1.00000000000000000001"));

  const Place bare = place_in("Power: 2\nFractalType: 1");
  EXPECT_EQ(bare.recipe.view.im.text(), "-0.5");
  EXPECT_THAT(bare.notes, ElementsAre(HasSubstr("first view of the Burning Ship")));
  const Place high = place_in(kfr + "Power: 16\nSmoothMethod: 0");
  EXPECT_EQ(high.recipe.view.escape_radius, 256);
  EXPECT_THAT(high.notes, ElementsAre(HasSubstr("10000 does not suit")));
}

TEST(Locations, KeepTheFormulaAndTheStretchWhenSaved) {
  for (const char* settings :
       {"formula=burning-ship stretch=123.456 stretch-angle=-77.25 rotate=20", "power=16",
        "formula=tricorn power=9 stretch=0.25 stretch-angle=100 rotate=-33.3 flip=true"}) {
    const Recipe recipe{view_with(settings, 40, 30), {}, 1, {}};
    EXPECT_EQ(view_in(kfr_text(recipe)), recipe.view) << kfr_text(recipe);
    EXPECT_EQ(view_in(f3_toml_text(recipe)), recipe.view) << f3_toml_text(recipe);
  }
}

TEST(Framing, OfRustFractal) {
  const std::string flat = "zoom = '1E0'\nreal = '0'\nimag = '0'\n";
  expect_offset(flat, down);
  expect_offset(flat + "rotate = 30", turn * down);
  EXPECT_EQ(view_in("iterations = 2000\n" + flat).iterations, 2000U);
  EXPECT_THAT(refusal("real = '0'\nzoom = '1'"), HasSubstr("imag is missing"));
  EXPECT_EQ(view_in(flat + "fractal_power = 3").power, 3);
  EXPECT_THAT(refusal(flat + "fractal_power = 17"), HasSubstr("power 17"));
}

TEST(Framing, OfXaosFitsItsBoxInThePicture) {
  expect_offset(xpf, down);
  expect_offset("(angle 30)" + xpf, down / turn);
  expect_offset("(view 0 0 16 4)", 2.0 * down);
  EXPECT_EQ(view_in("(view 0 0 16 4)").zoom.text(), "0.25");
  EXPECT_EQ(view_in("(view 0 0 16 4)", Size{80, 10}).zoom.text(), "1");
  EXPECT_EQ(view_in("(view 0 0 8E-4000 2E-4000)").zoom.text(), "5e3999");
}

TEST(Locations, OfOnePictureAgreeAndHaveOneNoteOnColour) {
  const View expected = recipe_from_text(fixture("recipe.json")).view;
  for (const char* name : turned_files) {
    Place place = place_in(fixture(name));
    EXPECT_EQ(place.recipe.view.zoom.to_double(), 20) << name;
    place.recipe.view.zoom = expected.zoom;
    EXPECT_TRUE(place.recipe.view == expected) << name << recipe_to_text(place.recipe);
    EXPECT_TRUE(place.recipe.style == load_place("home").recipe.style) << name;
    EXPECT_THAT(place.notes, ElementsAre(HasSubstr("colour settings"))) << name;
  }
}

TEST(Locations, AreTheSameHoweverTheyWereSaved) {
  for (const char* name : turned_files) {
    const std::string text = replaced(fixture(name), "\r", "");
    std::string utf16 = "\xff\xfe";
    for (const char letter : text) utf16 += {letter, '\0'};
    for (const std::string& variant :
         {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), "\xef\xbb\xbf" + text, utf16,
          replaced(text, "\n", " \t\n\n  "), lower_case(text), replaced(text, " ", "\xc2\xa0"),
          replaced(text, "-0.7", "\u22120.7"), "```text\n" + text + "```\n", "\x1b[32m" + text + "\x1b[0m",
          text + "\x1a"}) {
      EXPECT_TRUE(view_in(variant) == view_in(text)) << variant;
    }
  }
  EXPECT_EQ(view_in("My best find\n-----\nRE:1\nim :2\nZOOM:  3").im.text(), "2");
  EXPECT_EQ(view_in("# caf\xe9\n[Location]\nIMAG = '2'").im.text(), "2");
  EXPECT_EQ(view_in("( VIEW 1 2 3 4 )(Formula 'MANDEL)").im.text(), "2");
}

TEST(Locations, JoinWrappedNumbers) {
  for (const char* text :
       {"Re: -1.23\n456\\\n  78\ne-1\nIm: 0\nZoom: 1", "Re:\n-1.23 45678e-1\nIm: 0\nZoom: 1",
        "location.real = '''\n-1.23\n45678e-1\n'''", "(view -1.23\n45678e\n-1\n0.5 1 1)"})
    EXPECT_EQ(view_in(text).re.text(), "-1.2345678e-1") << text;
  EXPECT_EQ(view_in("(view 1\n2\n3\n4)").im.text(), "2");
}

TEST(Locations, TakeTheirProgramsDefaults) {
  EXPECT_TRUE(view_in(f3) ==
              (View{Decimal("0"), Decimal("0"), Decimal("1"), 1024, 576, 0, false, 1024, 625}));
  const Place home = place_in("(julia #t)(initstate)");
  EXPECT_TRUE(home.recipe.view ==
              (View{Decimal("-0.75"), Decimal("0"), Decimal("1.6"), 1000, 1000, 0, true, 170}));
  EXPECT_THAT(home.notes, ElementsAre(HasSubstr("no location")));
  EXPECT_THAT(place_in("program = 'fraktaler-3'").notes, ElementsAre(HasSubstr("no location")));
  // These two are weights in the escape test, not coordinates.
  EXPECT_TRUE(view_in(kfr + "real: 1\nimag: 1") == view_in(kfr));
}

TEST(Locations, OfKallesFraktalerHaveItsEscapeRadius) {
  for (const auto& [keys, radius] : std::initializer_list<std::pair<std::string, double>>{
           {"", 256},
           {"BailoutRadiusPreset: 0", 10000},
           {"BailoutRadiusPreset: 1", 2},
           {"BailoutRadiusPreset: 2", 2},
           {"SmoothMethod: 0", 10000},
           {"SmoothMethod: 1", 2},
           {"SmoothMethod: 1\nBailoutRadiusPreset: 3\nBailoutRadiusCustom: 7", 7}})
    EXPECT_EQ(view_in(kfr + keys).escape_radius, radius) << keys;
}

TEST(Locations, ThatSpellTheMandelbrotSetAsAHybridOpen) {
  const std::string hybrid = kfr + "FractalType: 1\nUseHybridFormula: 1\nHybridFormula: ";
  const std::string square = "0,0,0,0,2,1,0;0,0,0,0,0,0,0;0";
  const std::string ship = "1,1,0,0,2,1,0;0,0,0,0,0,0,0;0";
  const std::array plain{"0/1|" + square, square, "1/3|" + square + "/1|" + square};
  for (const std::string& formula : plain) EXPECT_TRUE(view_in(hybrid + formula) == view_in(kfr)) << formula;
  const std::array others{"0/1|1,0,0,0,2,1,0;0,0,0,0,0,0,0;0"s, "0/1|" + square + "|" + square,
                          "0/1|" + square + "/1|" + ship,       "0/1|0,0,0,0,2,1,0;0,0,0,0,1,1,0;0"s,
                          "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;2"s, "0"s};
  for (const std::string& formula : others)
    EXPECT_THAT(refusal(hybrid + formula), HasSubstr("hybrid")) << formula;
}

TEST(Locations, NoteWhatTheyDoNotFollow) {
  for (const std::string& text : {kfr, f3, xpf}) EXPECT_THAT(place_in(text).notes, IsEmpty());
  for (const auto& [text, note] : std::initializer_list<std::pair<std::string, std::string>>{
           {kfr + "Ratio: 381.2", "line 5: Ratio"},
           {kfr + "Colors: 0,0,0\nGLSL: x", "GLSL"},
           {"Re: 0\nIm: 0\nZoom: 1", "Iterations"},
           {f3 + "transform.rotate = 30", "line 2: transform.rotate"},
           {f3 + "transform.wobble = 1", "wobble"},
           {xpf + "(formula 'mandel)", "line 1: this view is followed"},
           {xpf + "(angel 30)", "line 2: the command 'angel'"}})
    EXPECT_THAT(place_in(text).notes, ElementsAre(HasSubstr(note)));
}

void expect_refusals(std::initializer_list<std::tuple<std::string, int, std::string>> cases) {
  for (const auto& [text, line, cause] : cases) {
    SCOPED_TRACE(in_quotes(text));
    EXPECT_THAT(refusal(text), AllOf(StartsWith("line " + std::to_string(line) + ":"), HasSubstr(cause)));
  }
}

TEST(Locations, OfOtherFractalsAreRefusedByName) {
  expect_refusals({{"Power: 17", 1, "power 17"},
                   {"Power: 2.5\nFractalType: 1", 1, "power 2.5"},
                   {kfr + "FractalType: 17", 5, "FractalType 17"},
                   {kfr + "UseHybridFormula: 1", 5, "hybrid"},
                   {kfr + "SeedI: 0.1", 5, "SeedI"},
                   {kfr + "StretchAmount: 21", 5, "stretch"},
                   {kfr + "Ratio: 20", 5, "skew"},
                   {kfr + "ExponentialMap: 1", 5, "exponential map"},
                   {f3 + "[[formula]]\npower = 1", 2, "power 1"},
                   {f3 + "[formula]\nabs_x = true\nneg_y = true", 2, "abs_x and neg_y"},
                   {f3 + "[[formula]]\n[[formula]]\nneg_y = true", 3, "hybrid"},
                   {f3 + "[[formula]]\nopcodes = 'sqr absx add'", 2, "sqr absx add"},
                   {f3 + "[[formula]]\njulia = true", 3, "julia"},
                   {f3 + "transform.stretch_amount = 5e3", 2, "stretch"},
                   {f3 + "transform.exponential_map = true", 2, "exponential map"},
                   {xpf + "(formula 'phoenix)", 2, "phoenix"},
                   {xpf + "(usrform \"Z^3+C\")", 2, "user"},
                   {xpf + "(plane 2)", 2, "plane"},
                   {xpf + "(perturbation 0 0.1)", 2, "perturbation"},
                   {xpf + "(load \"other.xpf\")", 2, "animation"}});
}

TEST(Locations, InFormatsThatAreNotReadAreNamed) {
  for (const auto& [bytes, name] : std::initializer_list<std::pair<std::string, std::string>>{
           {"A {\nfractal:\n title=\"A\"\nmapping:\n center=0/0\nformula:\n maxiter=9\n}", "Ultra Fractal"},
           {"KFB\x01\0\0\0"s, ".kfb"},
           {"GIF89a", "GIF"}})
    EXPECT_THAT(refusal(bytes), AllOf(HasSubstr(name), HasSubstr("does not read")));
}

TEST(Locations, ThatAreAmbiguousGiveTheLine) {
  expect_refusals({{"Re: 0\n\nIm: 0,5\nZoom: 1", 3, "no commas"},
                   {"Re: 0\nZoom: 1", 2, "'Im:' is missing"},
                   {"Re: 0.1\n23x4\nIm: 0\nZoom: 1", 1, "decimal number"},
                   {kfr + "Zoom: 2", 5, "line 3"},
                   {kfr + "000", 5, "no key"},
                   {kfr + "Power 3", 5, "colon"},
                   {f3 + "location.imag = '0,5'", 2, "no commas"},
                   {f3 + "location.imag = 0.5", 2, "in quotes"},
                   {f3 + "location.imaginary = '1'", 2, "imaginary"},
                   {f3 + "location.REAL = '1'", 2, "line 1"},
                   {f3 + "transform.rotate = 0,5", 2, "not valid TOML"},
                   {f3 + "transform.rotate = nan", 2, "decimal number"},
                   {f3 + "transform.reflect = 1", 2, "true or false"},
                   {f3 + "image = 4", 2, "table"},
                   {"image.width = 4", 1, "no location"},
                   {"\n(view 0,5 0 1 1)", 2, "no commas"},
                   {"(view 0 0 1)", 1, "4 values"},
                   {"(view 0 0 0 1)", 1, "above 0"},
                   {"(maxiter 5)", 1, "no location"},
                   {xpf + "(view 1 1 1 1)", 2, "line 1"},
                   {xpf + "(angle 3", 2, "not closed"},
                   {xpf + "(text \"a\\", 2, "not closed"},
                   {xpf + "angle 3)", 2, "outside a command"}});
}

TEST(Locations, KeepToTheLimits) {
  const std::string longest = "0." + std::string(Decimal::max_digits - 1, '7');
  EXPECT_TRUE(view_in("Im: 0\nZoom: 1\nRe: " + longest).re.text() == longest);
  std::string keys = kfr;
  for (int i = 0; i < 10'000; ++i) keys += "k" + std::to_string(i) + ":\n";
  expect_refusals({{"Re: " + longest + "7", 1, "2000000"},
                   {"Re: 0\nIm: 0\nZoom: 1e1000001", 3, "1e1000000"},
                   {keys, 10'001, "10000 keys"},
                   {f3 + "bailout.iterations = 2e15", 2, "1e15"},
                   {f3 + "image.width = 262145", 2, "262144"},
                   {f3 + repeated("a.", 100'000) + "a = 1", 2, "limit"},
                   {f3 + "a = " + std::string(1000, '['), 2, "not valid TOML"},
                   {"(view 0 0 1e-9999999 1e-9999999)", 1, "1e1000000"},
                   {xpf + std::string(100'000, '('), 2, "not closed"}});
  EXPECT_THAT(refusal(kfr + std::string(max_text_bytes, ' ')), HasSubstr("16 MiB"));
}

TEST(Locations, AreReadFromTheirProgramsPictures) {
  const auto png = [](const std::vector<PngText>& texts) { return encode_png(Image(6, 2), texts); };
  for (const char* name : turned_files) {
    const std::string text = fixture(name);
    const std::string file =
        png({{"Comment", "Made by me"}, {name == turned_files[2] ? "Metadata" : "comment", text}});
    EXPECT_TRUE(view_in(file) == view_in(text, Size{6, 2})) << name;
    EXPECT_TRUE(view_in(file, Size{3, 9}) == view_in(text, Size{3, 9})) << name;
  }
  EXPECT_TRUE(view_in(png({{"Comment", kfr}, png_texts_for(Recipe()).front()})) == View());
  EXPECT_THAT(refusal(png({{"Comment", "Made by me"}})), HasSubstr("no location"));
  EXPECT_THAT(refusal(png({{"Comment", "Power: 40"}})), HasSubstr("power 40"));
  EXPECT_THAT(refusal(replaced(png({{"Comment", kfr}}), "Zoom: 1", "Zoom: 2")), HasSubstr("damaged"));
}

TEST(SavedLocations, GiveBackTheExactView) {
  Recipe deep;
  deep.view = {Decimal("-1." + std::string(5000, '3')),
               Decimal("+.5e-7"),
               Decimal("1.00e04000"),
               33,
               7,
               0.1 + 0.2,
               true,
               limits::iterations,
               1e9};
  for (const Recipe& recipe : {Recipe(), deep}) {
    for (const std::string& text : {kfr_text(recipe), f3_toml_text(recipe)}) {
      Place place = place_in(text);
      place.recipe.style.fitted.clear();
      EXPECT_TRUE(recipe_to_text(place.recipe) == recipe_to_text(recipe)) << in_quotes(text);
      EXPECT_THAT(place.notes, IsEmpty());
    }
  }
}

TEST(SavedLocations, AreInTheFormThatTheirProgramsNeed) {
  Recipe recipe;
  recipe.view.rotation = 30;
  EXPECT_THAT(kfr_text(recipe),
              AllOf(HasSubstr("\r\nRotateAngle: -30\r\n"), HasSubstr("\r\nImagPointsUp: 1\r\n")));
  EXPECT_THAT(replaced(kfr_text(recipe), "\r\n", ""), Not(HasSubstr("\n")));
  EXPECT_THAT(f3_toml_text(recipe), AllOf(HasSubstr("rotate = 30.0\n"), HasSubstr("radius = 256.0\n"),
                                          HasSubstr("maximum_perturb_iterations = 1000\n")));
}

class LocationCommands : public CommandTest {};

TEST_F(LocationCommands, SaveWithoutAPictureAndDrawTheSameFromIt) {
  const std::string view = "render seahorse --size 24x16 --rotate 10 --backend cpu ";
  run_ok(view + "--save-location a.KFR");
  EXPECT_THAT(folder.names(), ElementsAre("a.KFR"));
  run_ok(view + "--save-location a.f3.toml -o a.png");
  for (const std::string& name : {"a.KFR"s, "a.f3.toml"s}) {
    run_ok("render --backend cpu -o b.png " + name);
    EXPECT_TRUE(read_file(folder / "b.png") == read_file(folder / "a.png")) << name;
  }
}

TEST_F(LocationCommands, SaveAllOrNothing) {
  expect_refusal("render --save-location a.txt -o a.png", ".kfr or .f3.toml");
  expect_refusal("render --save-location a.kfr --counts a.npy", "needs -o");
  expect_refusal("render --save-location a.kfr --json a.kfr -o a.png", "two outputs");
  expect_refusal("render --save-location missing/a.kfr -o a.png", "does not exist");
}

TEST_F(LocationCommands, GoByContentAndNeverObeyAnOutputPath) {
  write_file(folder / "in.kfr", fixture("turned.f3.toml"));
  expect_refusal("render in.kfr", "needs -o");
  EXPECT_THAT(run_ok("render in.kfr --size 8x8 --backend cpu -o out.png").err, HasSubstr("shader"));
  EXPECT_THAT(folder.names(), ElementsAre("in.kfr", "out.png"));
}

TEST_F(LocationCommands, GiveTheSizeToXaos) {
  write_file(folder / "in.xpf", "(view 0 0 16 4)");
  run_ok("render in.xpf --size 20x10 --save-location out.kfr");
  EXPECT_EQ(load_place(folder / "out.kfr").recipe.view.zoom.text(), "0.5");
}

}  // namespace
}  // namespace warpbrot::test
