#include "io/palettes/palette_file.h"

#include <fmt/format.h>

#include "base/text.h"
#include "colour/gradient.h"
#include "fractal/srgb.h"
#include "io/locations/bookmarks.h"
#include "io/locations/command_text.h"
#include "io/locations/place.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

std::string palette_refusal(const std::string& text) {
  return message_from([&] { read_palette_colours(text); });
}

std::string ramp(int rows) {
  std::string text;
  for (int i = 0; i < rows; ++i) text += fmt::format("{} {} 7\n", i % 256, 255 - i % 256);
  return text;
}

TEST(PaletteFiles, HaveRedFirstInAMapAndBlueFirstInAKfp) {
  for (const std::string name : {"two.map", "turned.kfr"}) {
    EXPECT_TRUE(load_palette(source_path("tests/fixtures/formats/" + name)) ==
                (Palette{name, {0x030201, 0x0080fa}}))
        << name;
  }
}

TEST(PaletteFiles, AreReadAsPeopleSaveThem) {
  for (const char* text :
       {"1 2 3\n4 5 256", "Sunset\n# 9 9 9\n\n\t1\t2\t3 made in 1995\n004 005 255;last\n", "1, 2, 3\n4;5;255",
        "1 2 3\n\x1b[32m4 5 255\x1b[0m", "Power: 3\ncolors: 3, 2,\n1,25\n5,5,4"})
    EXPECT_THAT(read_palette_colours(text), ElementsAre(0x010203U, 0x0405ffU)) << text;
  EXPECT_EQ(read_palette_colours(ramp(356)).size(), 356U);
}

TEST(PaletteFiles, MayHaveAnyTextAfter256Rows) {
  for (const std::string trailer : {"\nsettings\n1:  0 255", "1995", "made with\n1 2 3\n4.5 6"})
    EXPECT_EQ(read_palette_colours(ramp(256) + trailer), read_palette_colours(ramp(256))) << trailer;
  EXPECT_EQ(read_palette_colours(ramp(256) + "; more\n" + ramp(256)).size(), 512U);
  EXPECT_THAT(palette_refusal(ramp(300) + "1 2"), HasSubstr("line 301:"));
}

TEST(PaletteFiles, ThatAreAmbiguousGiveTheLine) {
  for (const std::string row : {"1 2", "0.5 0.5 0.5", "0,5 0,5 0,5", "1 2 3.5", "-1 2 3", "1 2 300"})
    EXPECT_THAT(palette_refusal("0 0 0\n\n" + row), HasSubstr("line 3:")) << row;
  for (const std::string colours : {"Colors: 1,2,3,4", "Colors: 1,,3", "Colors:", "Zoom: 1"})
    EXPECT_THAT(palette_refusal("Re: 0\n" + colours), HasSubstr("line 2:")) << colours;
  EXPECT_THAT(palette_refusal("GIMP Gradient\nName: a\n1\n"), HasSubstr("GIMP gradient"));
  EXPECT_THAT(palette_refusal("nothing"), HasSubstr("no colours"));
  EXPECT_THAT(palette_refusal("(view 1 2 3 4)"), HasSubstr("no list of colours"));
  EXPECT_THAT(palette_refusal(ramp(palette_entries + 1)), HasSubstr("4096 colours"));
}

TEST(PaletteFiles, Of256ColoursShowEachOneInACycle) {
  const std::vector<float> planes = palette_planes({"ramp", read_palette_colours(ramp(256))});
  for (int i = 0; i < 256; ++i) EXPECT_EQ(encode_srgb(planes[i * palette_entries / 256]), i);
}

class PaletteCommands : public CommandTest {};

TEST_F(PaletteCommands, KeepTheColoursWhenTheFileIsGone) {
  write_file(folder / "RAMP.MAP", ramp(256));
  run_ok("render --size 24x16 --backend cpu --palette RAMP.MAP -o a.png");
  std::filesystem::remove(folder / "RAMP.MAP");
  const Recipe recipe = load_place(folder / "a.png").recipe;
  EXPECT_TRUE(recipe.style.palette == (Palette{"RAMP.MAP", read_palette_colours(ramp(256))}));

  Bookmarks bookmarks(folder / "bookmarks.json", [](const std::string& text) { ADD_FAILURE() << text; });
  bookmarks.add({"mine", recipe});
  bookmarks.load();
  EXPECT_TRUE(bookmarks.all().at(0).recipe == recipe);

  const Arguments command = shell_words(render_command_for(recipe) + " --backend cpu");
  ASSERT_EQ(run_program({command.begin() + 1, command.end()}, options).status, 0);
  EXPECT_EQ(first_difference(read_png(folder / "view.png"), read_png(folder / "a.png")), "");
}

TEST_F(PaletteCommands, NameTheFileThatIsWrong) {
  write_file(folder / "bad.map", "1 2\n");
  expect_refusal("render --palette bad.map -o a.png", "'bad.map': line 1");
  expect_refusal("render --palette gone.map -o a.png", "neither a file nor a palette (sapphire");
}

}  // namespace
}  // namespace warpbrot::test
