// Adaptive antialiasing.
#include <cmath>

#include "base/tiling.h"
#include "model/sampling_rounds.h"
#include "render/pipeline.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Image antialiased(const Recipe& recipe, const Method& method) {
  Progress progress;
  return render_image(recipe, method, shared_engine(info(method.kernel).backend), progress);
}

double deviation_between(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.rgb.size(); ++i) sum += std::pow(a.rgb[i] - b.rgb[i], 2);
  return std::sqrt(sum / static_cast<double>(a.rgb.size()));
}

class Adaptive : public EachBackend {};
INSTANTIATE_FOR_EACH_BACKEND(Adaptive);

TEST_P(Adaptive, IsTheSameFromEveryKernelAndInAnyTiling) {
  for (const PrecisionInfo& precision : precisions) {
    Recipe recipe{
        scene_view("seahorse", 19, 13, 300), {}, precision.precision == Precision::f64 ? 40 : 9, {}, true};
    recipe.view.rotation = 25;
    if (precision.precision == Precision::perturbed) recipe.style.shading.method = ColouringMethod::stripes;
    const Image expected = antialiased(recipe, {precision.precision, Kernel::scalar, false});
    Progress progress;
    const GridMaker grid_maker(recipe.view, precision.precision, progress);
    for (const KernelInfo& kernel : kernel_table) {
      if (kernel.backend != GetParam() || (is_perturbed(precision.precision) && !kernel.is_general)) continue;
      const Pipeline pipeline(recipe, {precision.precision, kernel.kernel, true}, grid_maker);
      Image image(19, 13);
      const Tiling tiling(19, 13, 12, 7);
      for (std::size_t i = 0; i < tiling.size(); ++i) {
        const auto [column, row, width, height] = tiling[i];
        pipeline.render(engine(), {column, row, width, height}, image.span().from(column, row), {}, progress);
      }
      EXPECT_EQ(first_difference(image, expected), "") << kernel.name << ' ' << precision.name;
    }
  }
}

TEST_P(Adaptive, SlowIsAboutAsNearToTheTruthAsUniformSamples) {
  const View view = scene_view("kf-1e14", 120, 90);
  const Style style{.shading = {.edge_opacity = 0.9}};
  const Method how = method(Precision::perturbed);
  const Image truth = antialiased({view, style, 256, {}}, how);
  for (const int samples : {4, 16}) {
    EXPECT_LT(deviation_between(antialiased({view, style, samples, {}, true}, how), truth),
              1.1 * deviation_between(antialiased({view, style, samples, {}}, how), truth))
        << samples;
  }
}

TEST_P(Adaptive, SlowBeatsHalfAsManyUniformSamplesOfStripes) {
  const View view = scene_view("home", 100, 100, 100);
  const Style style{.shading = {.density = 0.3, .method = ColouringMethod::stripes}};
  const Image truth = antialiased({view, style, 256, {}}, method());
  EXPECT_LT(deviation_between(antialiased({view, style, 16, {}, true}, method()), truth),
            deviation_between(antialiased({view, style, 8, {}}, method()), truth));
}

TEST_P(Adaptive, SlowFindsTheHardEdgesOfAPalette) {
  const View view = scene_view("home", 120, 68, 100);
  const Style style{.palette = {"", {0, 0, 0xffffff, 0xffffff}, {0, 0.5, 0.5, 1}}};
  const Image truth = antialiased({view, style, 256, {}}, method());
  EXPECT_LT(deviation_between(antialiased({view, style, 16, {}, true}, method()), truth),
            1.2 * deviation_between(antialiased({view, style, 16, {}}, method()), truth));
}

TEST_P(Adaptive, TakesOneSampleFarFromTheSetUnlessThePaletteRaces) {
  Recipe recipe{scene_view("home", 40, 30), {}, 1, {}};
  recipe.view.re = Decimal("9");
  const auto equals_one_sample = [&] {
    Recipe adaptive = recipe;
    adaptive.adaptive = true;
    return antialiased(adaptive, method()) == antialiased(recipe, method());
  };
  EXPECT_TRUE(equals_one_sample());
  recipe.style.shading.density = 500;
  EXPECT_FALSE(equals_one_sample());
  recipe.style.shading.density = 1;
  for (int i = 0; i < 500; ++i) recipe.style.palette.keys.push_back(i % 2 == 0 ? 0 : 0xffffff);
  EXPECT_FALSE(equals_one_sample()) << "with many keys";
}

TEST(SamplingRounds, StayWithinThePixelAndEnd) {
  for (const int samples : {2, 9, 16, 256}) {
    int taken = 0;
    for (const SamplingRound& round : sampling_rounds(samples, false)) {
      EXPECT_EQ(taken += round.samples, round.samples_then);
      EXPECT_EQ(std::isinf(round.tolerance), taken == 2 * samples);
      for (const auto [right, down] : round.offsets)
        EXPECT_LT(std::max(std::abs(right), std::abs(down)), 0.5);
    }
    EXPECT_EQ(taken, 2 * samples);
  }
}

}  // namespace
}  // namespace warpbrot::test
