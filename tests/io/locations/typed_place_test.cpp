#include "io/locations/typed_place.h"

#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

std::string typed(std::string_view text) {
  const std::optional<TypedPlace> place = read_typed_place(text, View());
  if (!place) return "none";
  const View& view = place->view;
  return view.re.text() + ' ' + view.im.text() + ' ' + view.zoom.text() + ' ' +
         std::to_string(view.iterations);
}

TEST(TypedPlace, IsFoundInWhatPeoplePost) {
  EXPECT_EQ(typed("Re: -0.75 Im: 0.1 Zoom: 5E20"), "-0.75 0.1 5e20 1000");
  EXPECT_EQ(typed("Re: -0.75Im: 0.1Zoom: 5e20Iterations: 70"), "-0.75 0.1 5e20 70");  // pasted into one line
  EXPECT_EQ(typed("Re: my spiral\nTry real = \xe2\x88\x92"
                  "1.5, imag = 0.25i, zoom = 30.\nLimit: 1,000,000"),
            "-1.5 0.25 30 1000000");
  EXPECT_EQ(typed("zoom: 9"), "-0.5 0 9 1000");
  EXPECT_EQ(typed("Re: -0.743 643 887 03 Im: 0.13182 59042 Zoom: 1e9 12 hours"),
            "-0.74364388703 0.1318259042 1e9 1000");
  EXPECT_EQ(typed("Zoom: 500x, and Limit: 40 - 2 hours. Rotation: 9deg"), "-0.5 0 500 40");
  const std::string digits(40, '3');
  EXPECT_EQ(typed("Re: 0." + digits + "\n" + digits + "\nIm: 1"), "0." + digits + digits + " 1 1.3333 1000");
}

TEST(TypedPlace, ComesBackFromItsPostedTextInItsOwnSet) {
  const View julia{.re = Decimal("0.25"),
                   .rotation = 12.5,
                   .family = Family::tricorn,
                   .power = 3,
                   .julia_re = Decimal("-0.8"),
                   .julia_im = Decimal("1e-30"),
                   .stretch = 4,
                   .stretch_angle = -30};
  const View ship{.rotation = 12.5, .family = Family::burning_ship};
  EXPECT_EQ(read_typed_place(posted_text(julia), ship).value_or(TypedPlace()).view, julia);
  EXPECT_EQ(read_typed_place(posted_text(ship), julia).value_or(TypedPlace()).view, ship);
  EXPECT_EQ(typed("Formula: z^2 + c, at a stretch zoom: 9"), "-0.5 0 9 1000");
}

TEST(TypedPlace, IsNotSeenInOtherText) {
  EXPECT_EQ(typed("warpbrot render --re=1 --im=1 --julia-re=0"), "none");
  EXPECT_EQ(typed("here: 1, him: 2, limit: 3"), "none");
}

TEST(TypedPlace, RefusesWhatItWouldMisread) {
  for (const char* text :
       {"Zoom: 2^100", "Zoom: 3 x 10^8", "Zoom: deep", "Zoom: 0", "Zoom: 1,5", "Zoom: 1 000 000",
        "Zoom: 3.2 E5", "Zoom: 2.5 million", "Zoom: 50k", "Zoom: 74O3", "Zoom: 12O"})
    EXPECT_THAT(message_from([&] { typed(text); }), HasSubstr("Zoom")) << text;
  EXPECT_THAT(message_from([] { typed("Re: 1 Zoom: 3"); }), HasSubstr("both"));
}

}  // namespace
}  // namespace warpbrot::test
