#include "colour/stops.h"

#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

TEST(Stops, OneThatPassesAnotherKeepsItsColourAndTheOrderHolds) {
  Palette palette{"p", {0xff0000, 0x00ff00, 0x0000ff, 0xffffff}};
  EXPECT_EQ(move_stop(palette, 1, 0.600004), 2U);
  EXPECT_EQ(move_stop(palette, 3, 7), 3U);
  EXPECT_EQ(palette_text(palette), "#ff0000@0,#0000ff@0.5,#00ff00@0.6,#ffffff@1");
  reverse_stops(palette);
  EXPECT_EQ(palette_text(palette), "#ffffff@0,#00ff00@0.4,#0000ff@0.5,#ff0000@1");
}

TEST(Stops, ANewOneTakesTheGradientsColourAndTheLastStays) {
  Palette palette{"p", {0x000000, 0xffffff}};
  EXPECT_EQ(add_stop(palette, 0.25), 1U);
  EXPECT_EQ(palette.keys[1], 0x636363U);  // half of Oklab's lightness
  for (int i = 0; i < 5; ++i) remove_stop(palette, 0);
  EXPECT_EQ(palette_text(palette), "#ffffff@0.5");
}

TEST(Stops, ResamplingKeepsTheColoursThatItLandsOn) {
  Palette palette = builtin_palettes().front();
  const std::vector<std::uint32_t> keys = palette.keys;
  resample_stops(palette, 4);
  EXPECT_THAT(palette.keys, ElementsAre(keys[0], keys[2], keys[4], keys[6]));
}

}  // namespace
}  // namespace warpbrot::test
