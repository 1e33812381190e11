// The colouring methods, and the channels that they study.
#include <complex>
#include <map>

#include "deep/minibrot.h"
#include "fractal/shade.h"
#include "fractal/srgb.h"
#include "model/geometry.h"
#include "render/pipeline.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Field studied(const View& view, const Method& method, const Texture& texture, Channels channels) {
  Progress progress;
  Field field(view.width, view.height, channels);
  const Grid grid = GridMaker(view, method.precision, progress).grid(view);
  shared_engine(info(method.kernel).backend)
      .run({method, whole(view), {{grid, field.span()}}, std::nullopt, texture}, progress);
  return field;
}

Image picture_by(const Recipe& recipe, const Method& method, int depth = 8) {
  Progress progress;
  Image image(recipe.view.width, recipe.view.height, depth);
  Pipeline(recipe, method, GridMaker(recipe.view, method.precision, progress))
      .render(shared_engine(info(method.kernel).backend), whole(recipe.view), image.span(), {}, progress);
  return image;
}

constexpr Texture five_stripes{.kind = TextureKind::stripes, .stripes = 5};
constexpr Texture point_trap{.kind = TextureKind::trap, .trap = Trap::point};

class Colourings : public EachBackend {};
INSTANTIATE_FOR_EACH_BACKEND(Colourings);

TEST_P(Colourings, GiveTheSamePixelsOnEveryBackEndAndInstructionSet) {
  using enum ColouringMethod;
  const std::vector<Knot> curve{{3, 0}, {40, 0.5}, {90, 0.6}, {3000, 2}};
  const std::vector<Style> styles{
      {.shading = {.edge_opacity = 0.5, .transfer = Transfer::cbrt, .highlights = Highlights::soft}},
      {.shading = {.method = histogram, .transfer = Transfer::log, .dither = true}, .curve = curve},
      {.shading = {.method = distance, .interior = Interior::period, .edge_colour = 0xff8040}},
      {.shading = {.method = stripes, .stripes = 7, .interior = Interior::multiplier}},
      {.shading = {.method = trap, .trap = Trap::circle, .interior_colour = 0x204060}}};
  const auto targets = GetParam() == Backend::cpu ? simd_targets() : std::vector<std::int64_t>{0};
  for (const PrecisionInfo& precision : precisions) {
    for (const Style& style : styles) {
      const Recipe recipe{scene_view("seahorse", 23, 14, 600), style, 2, std::nullopt};
      const int depth = style.shading.method == stripes ? 16 : 8;
      const Image expected = picture_by(recipe, {precision.precision, Kernel::scalar, false}, depth);
      for (const std::int64_t target : targets) {
        const ScopedSimdTarget scope(target);
        EXPECT_TRUE(picture_by(recipe, method(precision.precision), depth) == expected)
            << precision.name << ", style " << &style - styles.data() << ", target " << target;
      }
    }
  }
}

TEST_P(Colourings, StudyDeepOrbitsAlikeOnEveryBackEnd) {
  const View view = scene_view("kf-1e50", 9, 6);
  for (const Precision precision : {Precision::perturbed, Precision::perturbed_f32x2}) {
    for (const Texture& texture : {five_stripes, point_trap}) {
      EXPECT_TRUE(studied(view, method(precision), texture, Channels::all()) ==
                  studied(view, {precision, Kernel::scalar}, texture, Channels::all()));
    }
  }
}

TEST_P(Colourings, StripesAreTheMeanOfTheirSines) {
  const View view = scene_view("home", 16, 12, 30);
  const Field field = studied(view, method(), five_stripes, Channel::fraction | Channel::texture);
  const PatchGrid<double> points(make_grid(view, Precision::f64), whole(view));
  for (int i = 0; i < view.width * view.height; ++i) {
    if (field.count[i] == view.iterations) continue;
    const auto [re, im] = points.point(i % view.width, i / view.width);
    std::complex<double> z;
    double sum = 0;
    double weight = 0;
    for (std::uint64_t n = 1; n <= field.count[i]; ++n) {
      z = z * z + std::complex(re, im);
      const double share = n == field.count[i] ? field[Channel::fraction][i] : 1;
      sum += share * std::sin(5 * std::arg(z));
      weight += share;
    }
    EXPECT_NEAR(field[Channel::texture][i], sum / weight, 1e-5) << i;
  }
}

// At zoom 1e9, doubles can still iterate without perturbation, and so without skips.
TEST_P(Colourings, SkipsLeaveNoTraceInTextures) {
  const View view = scene_view("spiral", 40, 30);
  for (const auto& [texture, tolerance] : {std::pair(five_stripes, 2e-4), {point_trap, 2e-2}}) {
    const Channels channels = Channel::texture | Channel::distance_x | Channel::distance_y;
    const Field direct = studied(view, method(), texture, channels);
    const Field skipping = studied(view, method(Precision::perturbed), texture, channels);
    int compared = 0;
    for (std::size_t i = 0; i < direct.count.size(); ++i) {
      if (std::hypot(direct[Channel::distance_x][i], direct[Channel::distance_y][i]) < 0.3) continue;
      ++compared;
      EXPECT_NEAR(skipping[Channel::texture][i], direct[Channel::texture][i], tolerance) << i;
    }
    EXPECT_GT(compared, 100);
  }
}

TEST_P(Colourings, FindTheKnownPeriodsAndMultipliers) {
  struct Known {
    const char *re, *im;
    float period;
    double multiplier;
  };
  // In the cardioid it is 1 - sqrt(1 - 4c), and in the disc 4 (c + 1).
  for (const auto& [re, im, period, multiplier] : {Known{"0", "0", 1, 0},
                                                   {"0.24", "0", 1, 0.8},
                                                   {"-0.74", "0", 1, 0.98997},
                                                   {"-1", "0", 2, 0},
                                                   {"-1", "0.24", 2, 0.96},
                                                   {"-0.1225611669", "0.7448617666", 3, 0},
                                                   {"-1.7548776662", "0", 3, 0},
                                                   {"-1.3107026413", "0", 4, 0},
                                                   {"0.3", "0", 0, 0}}) {
    for (const Precision precision : {Precision::f64, Precision::perturbed, Precision::perturbed_f32x2}) {
      const Field field = studied(point_view(re, im, 200), method(precision), {}, cycle_channels);
      EXPECT_EQ(field[Channel::period][0], period) << re << ' ' << im << ' ' << info(precision).name;
      EXPECT_NEAR(field[Channel::multiplier][0], multiplier, 1e-3) << re << ' ' << im;
    }
  }
}

TEST_P(Colourings, FindThePeriodsOfADeepMinibrotAndItsBulbs) {
  Progress progress;
  const deep::Minibrot minibrot = deep::find_minibrot(scene_view("kf-1e14", 60, 60), progress);
  const Field field = studied(minibrot.view, method(Precision::perturbed), {}, cycle_channels);
  std::map<double, int> multiples;
  for (std::size_t i = 0; i < field.count.size(); ++i) {
    if (field.count[i] == minibrot.view.iterations)
      ++multiples[field[Channel::period][i] / static_cast<double>(minibrot.period)];
  }
  EXPECT_GT(multiples[1], 4 * multiples[2]);
  EXPECT_GT(multiples[2], 20);
  EXPECT_LT(multiples[0], 5);
  for (const auto& [multiple, pixels] : multiples) EXPECT_EQ(multiple, std::round(multiple)) << pixels;
}

TEST_P(Colourings, SixteenBitsAndDitherKeepTheMeanLevel) {
  Recipe recipe{scene_view("home", 64, 64),
                {.shading = {.density = 1e-9, .offset = 1229.0 / palette_entries, .edges = 0, .light = 0}},
                1,
                {}};
  recipe.view.re = Decimal("9");
  const Image deep = picture_by(recipe, method(), 16);
  recipe.style.shading.dither = true;
  const Image dithered = picture_by(recipe, method());
  for (std::size_t part = 0; part < 3; ++part) {
    std::uint16_t level = 0;
    std::memcpy(&level, &deep.rgb[2 * part], sizeof level);
    double sum = 0;
    for (std::size_t at = part; at < dithered.rgb.size(); at += 3) sum += dithered.rgb[at];
    EXPECT_NEAR(sum / (64 * 64), level / 257.0, 0.1);
  }
  EXPECT_EQ(encode_srgb(0, rounding_at(5, 9, true)), 0);
  EXPECT_EQ(encode_srgb16(1), 65535);
}

TEST_P(Colourings, DitherLeavesNoStepsInAPaletteOfManyKeys) {
  Recipe recipe{scene_view("home", 64, 64),
                {.shading = {.density = 1e-9, .edges = 0, .light = 0, .dither = true}},
                1,
                {}};
  recipe.view.re = Decimal("9");
  recipe.style.palette.keys.clear();
  for (int i = 0; i < 1024; ++i) recipe.style.palette.keys.push_back(i % 2 == 0 ? 0 : 0xffffff);
  const auto level_at = [&](double entry) {
    recipe.style.shading.offset = entry / palette_entries;
    return picture_by(recipe, method()).rgb.front();
  };
  EXPECT_GT(level_at(1.5), level_at(1.1) + 20);
  EXPECT_GT(level_at(1.9), level_at(1.5) + 20);
}

TEST(Transfers, AreTheirFormulas) {
  for (double value = 1e-9; value < 1e15; value *= 3.7) {
    EXPECT_NEAR(transferred(Transfer::log, value), std::log2(value) / 4, 1e-13);
    EXPECT_NEAR(transferred(Transfer::cbrt, value) / std::cbrt(value), 0.25, 1e-13);
    EXPECT_DOUBLE_EQ(transferred(Transfer::fourth_root, value), std::pow(value, 0.25) / 2);
  }
}

TEST(Highlights, WhenSoftNeverClipAPaleColour) {
  Sample facing{5, {}};
  facing[Channel::distance_y] = 3;
  const auto red = [&](Highlights highlights) {
    const Colours colours({.palette = {"cream", {0xf0e0c0}},
                           .shading = {.edges = 0, .light_angle = 90, .highlights = highlights}});
    return shade(colours.shader(View()), facing).red;
  };
  EXPECT_GT(red(Highlights::clipped), 1.2);
  EXPECT_THAT(red(Highlights::soft), testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
}

}  // namespace
}  // namespace warpbrot::test
