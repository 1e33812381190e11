// Fractint's parameter files.
#include "io/locations/par.h"

#include <array>
#include <cmath>
#include <complex>
#include <filesystem>
#include <numbers>
#include <sstream>

#include "base/text.h"
#include "colour/colours.h"
#include "fractal/shade.h"
#include "io/palettes/palette_file.h"
#include "model/geometry.h"
#include "render/pipeline.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

const char* const par_fixture = "tests/fixtures/formats/entries.par";

Place par_with(const std::string& keys) {
  std::istringstream file("Name {\n  reset=2004 " + keys + "\n}\n");
  return read_place(file);
}

// The top left, bottom right and bottom left corners.
void expect_corners(const std::string& keys, const std::array<std::complex<double>, 3>& expected) {
  const View view = par_with(keys).recipe.view;
  const std::array<PixelOffset, 3> corners{{{-512, -384}, {512, 384}, {-512, 384}}};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const BigComplex at = centre_of(view, 64) + plane_offset(view, corners[i]);
    EXPECT_LT(std::abs(std::complex(at.re.to_double(), at.im.to_double()) - expected[i]), 1e-9)
        << keys << ": " << i;
  }
}

TEST(Par, IsFramedAsFractintFramesIt) {
  expect_corners("type=mandel", {{{-2.5, 1.5}, {1.5, -1.5}, {-2.5, -1.5}}});
  expect_corners("corners=-1/3/0/1", {{{-1, 1}, {3, 0}, {-1, 0}}});
  expect_corners("corners=-1/3/1/-2", {{{-1, -2}, {3, 1}, {-1, 1}}});
  expect_corners("corners=0/3/0.5/2/-1/-0.25", {{{0, 2}, {3, 0.5}, {-1, -0.25}}});
  expect_corners("center-mag=1/2/0.5", {{{1 - 8 / 3.0, 4}, {1 + 8 / 3.0, 0}, {1 - 8 / 3.0, 0}}});
  // Half as wide, with the top one unit to the right, and then turned clockwise.
  const auto turned = [](double re, double im) {
    return std::complex(re, im) * std::polar(1.0, -std::numbers::pi / 6);
  };
  expect_corners("center-mag=0/0/1/2/30/45",
                 {turned(1 / 3.0, 1), turned(-1 / 3.0, -1), turned(-5 / 3.0, -1)});
  expect_corners("type=burning-ship corners=-2/2/-1/2", {{{-2, -2}, {2, 1}, {-2, 1}}});

  const View deep = par_with("center-mag=-1.2500000000000000000000000000001/0/3e+400").recipe.view;
  EXPECT_EQ(deep.re.text(), "-1.2500000000000000000000000000001");
  EXPECT_EQ(deep.zoom.text(), "6e400");
  const View nearly_square = par_with("corners=-0.6675049/0.6648699/-0.50270801/0.49657301").recipe.view;
  EXPECT_EQ(nearly_square.stretch, 1);
  EXPECT_EQ(nearly_square.re.to_double(), -0.0013175);
}

TEST(Par, HasFractintsFormulasAndDefaults) {
  EXPECT_EQ(par_with("type=mandelfp").recipe.view.iterations, 150U);
  EXPECT_EQ(par_with("TYPE=Julia").recipe.view.julia_im, Decimal("0.6"));
  EXPECT_EQ(par_with("type=mandel4").recipe.view.power, 4);
  EXPECT_TRUE(par_with("type=julzpower params=0.1/0.2/7").recipe.view.formula() ==
              (Formula{Family::mandelbrot, 7, true}));
  EXPECT_THAT(par_with("decomp=128 colors=@volcano.map").notes,
              ElementsAre(HasSubstr("volcano.map"), HasSubstr("decomp")));
}

TEST(Par, RefusesWhatItCannotDrawByNameAndLine) {
  for (const auto& [keys, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"type=barnsleyj1", "barnsleyj1"},
           {"type=formula formulaname=Carr2289", "Carr2289"},
           {"type=manzpower params=0/0/2.5", "2.5"},
           {"type=manzpower params=0/0/2/1", "complex power"},
           {"params=0.1/0", "starting value"},
           {"invert=1/0/0", "inversion"},
           {"center-mag=0/0", "at least 3"},
           {"center-mag=0/0/0", "above 0"},
           {"center-mag=0,5/0/1", "0,5"},
           {"corners=1/1/0/1", "no area"},
           {"maxiter=0", "maxiter"},
           {"colors=000zz", "'zz'"},
           {"colors=000<255>zzz", "more than 256"},
           {"colors=<5>000", "no colour"}})
    EXPECT_THAT(message_from([&given = keys] { par_with(given); }),
                AllOf(testing::StartsWith("line 2:"), HasSubstr(cause)))
        << keys;
  EXPECT_THAT(message_from([] { read_par("Cut { type=mandel maxiter=10"); }), HasSubstr("no closing brace"));
}

TEST(Par, ReadsAlikeHoweverItWasSaved) {
  const std::string text = read_file(source_path(par_fixture));
  const Recipe expected = read_par(text, "Turned").recipe;
  EXPECT_EQ(expected.view.rotation, -30);
  for (const std::string& variant :
       {replaced(text, "\n", "\r\n"), "\xef\xbb\xbf" + text, replaced(text, "\n", " \t\n\n"),
        replaced(text, "Turned {", "Turned\n{"), text + "\x1a"}) {
    std::istringstream file(variant);
    EXPECT_TRUE(read_place(file, {}, "turned").recipe == expected) << variant;
  }
}

// Fractint's own count: from z = c, or the pixel of a Julia set, until |z|^2 reaches 4.
int fractint_count(std::complex<double> z, std::complex<double> c) {
  int count = 0;
  do {
    z = z * z + c;
    ++count;
  } while (std::norm(z) < 4);
  return count;
}

TEST(Par, GivesEachCountFractintsColour) {
  const Recipe recipe = read_par(read_file(source_path(par_fixture)), "Turned").recipe;
  EXPECT_EQ(recipe.style.shading.interior_colour, 0x000028U);
  EXPECT_THAT(recipe.style.palette.keys, testing::SizeIs(255));
  EXPECT_EQ(recipe.style.palette.keys[127], 0x00ff00U);
  const Colours colours(recipe.style);
  const Shader shader = colours.shader(recipe.view);
  for (const char* re : {"0.26", "0.2505", "0.3"}) {
    const View point = point_view(re, "0", 300);
    const Sample sample = reference_field(point, whole(point), Precision::f64).span().read(0);
    const double position = palette_position(shader, sample, cycles_of(shader, sample));
    const double c = point.re.to_double();
    EXPECT_NEAR(1 + 255 * (position - std::floor(position)), fractint_count(c, c), 1) << re;
  }
  const Style logarithmic = read_par(read_file(source_path(par_fixture)), "Rabbit,2").recipe.style;
  EXPECT_NEAR(255 * logarithmic.curve.back().cycles, 149,
              1e-6);  // its limit is too low to need the logarithm
  EXPECT_NEAR(par_with("maxiter=10000 logmap=yes colors=000zzz").recipe.style.curve.back().cycles, 1, 1e-9);
}

using ParCommands = CommandTest;

TEST_F(ParCommands, ListTheEntriesAndTakeOneByName) {
  std::filesystem::copy_file(source_path(par_fixture), folder / "a.par");
  expect_refusal("render a.par -o a.png", "2 entries, so give FILE:NAME with one of 'Turned', 'Rabbit,2'");
  expect_refusal("render a.par:Other -o a.png", "no entry 'Other'");
  run_ok("render a.par:turned a.par:Rabbit,2 --size 16x12 -o out/");
  const Recipe rabbit = load_place(folder / "out/a-Rabbit,2.png").recipe;
  EXPECT_EQ(rabbit.view.julia_im, Decimal("0.745"));
  expect_refusal("render out/a-turned.png:x -o a.png", "no entries");
  run_ok("render --style a.par:Rabbit,2 --size 8x8 -o styled.png");
  EXPECT_EQ(load_place(folder / "styled.png").recipe.style.curve, rabbit.style.curve);
  EXPECT_EQ(load_palette(folder / "a.par:Rabbit,2").keys.size(), 256U);
}

}  // namespace
}  // namespace warpbrot::test
