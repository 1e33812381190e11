// Proofs of interior: that they come, and that they never change a count.
#include <random>

#include "render/pipeline.h"
#include "tests/deep/views.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Field counts_of(const View& view, const Method& method) {
  return iterate(shared_engine(Backend::cpu), view, whole(view), method, Channels());
}

// Of the pixels at the limit, the share that took no move.
double share_proved(const View& view, Precision precision = Precision::perturbed) {
  SCOPED_TRACE(describe(view));
  const Field plain = counts_of(view, {precision, Kernel::simd, false});
  EXPECT_EQ(first_difference(counts_of(view, {precision, Kernel::simd, true}), plain), "");
  const Field moves = counts_of(view, {precision, Kernel::simd, true, {}, true});
  return static_cast<double>(std::ranges::count(moves.count, 0U)) /
         std::max(1.0, static_cast<double>(std::ranges::count(plain.count, view.iterations)));
}

TEST(Interior, AViewWithinAnyComponentIsProvedWhole) {
  for (const char* zoom : {"1e11", "1e50"}) {
    EXPECT_EQ(share_proved(at("-0.749", "0", zoom, 20'000)), 1);
    EXPECT_EQ(share_proved(at("-0.125", "0.651", zoom, 20'000)), 1);  // near the root of a bulb
    EXPECT_EQ(share_proved(at("-1.3675", "0", zoom, 20'000), Precision::perturbed_f32x2), 1);
    EXPECT_EQ(share_proved(at("-1.7725", "0", zoom, 20'000)), 1);  // a minibrot's bulb
  }
}

TEST(Interior, AProofEndsTheReferenceUnderAnyLimit) {
  Progress progress;
  View view = at("-0.74999", "0", "1e30", 1'000'000'000'000);
  const deep::Reference reference(view, progress);
  EXPECT_EQ(reference.ending(), deep::Ending::trapped);
  EXPECT_LT(reference.length(), 2'000'000);
  view.zoom = Decimal("1e29");
  EXPECT_FALSE(reference.serves(view));
}

TEST(Interior, MostOfAMinibrotIsProvedPixelByPixel) {
  View view = minibrot_of(scene_view("kf-1e14", 40, 30));
  view.iterations = 100'000;
  for (const Precision precision :
       {Precision::perturbed, Precision::perturbed_floatexp, Precision::perturbed_f32x2})
    EXPECT_GT(share_proved(view, precision), 0.7);
}

TEST(Interior, NoPixelThatEscapesIsProvedAtAnEdge) {
  // Centres just inside an edge, in views that reach beyond it.
  EXPECT_LE(share_proved(at("0.2499999", "0", "3e6", 40'000)), 1);
  EXPECT_LE(share_proved(at("-1.7500001", "0", "3e6", 40'000)), 1);
  std::mt19937 random(3);
  const View minibrot = minibrot_of(scene_view("kf-1e14", 21, 14));
  for (int place = 0; place < 20; ++place) {
    const BigComplex away = plane_offset(minibrot, {static_cast<double>(random() % 700) / 100 - 3.5,
                                                    static_cast<double>(random() % 700) / 100 - 3.5});
    const BigComplex centre = centre_of(minibrot, 256) + away;
    View view = minibrot;
    view.re = centre.re.to_places(50);
    view.im = centre.im.to_places(50);
    view.zoom = (BigFloat(minibrot.zoom, 64) * static_cast<double>(1 << place % 5)).to_digits(6);
    view.iterations = 200'000;
    EXPECT_LE(share_proved(view), 1);
  }
}

}  // namespace
}  // namespace warpbrot::test
