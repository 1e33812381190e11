// From fields to pixels.
#include <cmath>
#include <limits>
#include <set>

#include "base/tiling.h"
#include "colour/colours.h"
#include "colour/gradient.h"
#include "fractal/shade.h"
#include "fractal/srgb.h"
#include "model/geometry.h"
#include "model/settings.h"
#include "render/pipeline.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

double srgb_level(double linear) {
  const double value = std::clamp(linear, 0.0, 1.0);
  return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055);
}

Recipe recipe_of(const char* scene, int samples) {
  return {scene_view(scene, 67, 45, 400), {}, samples, std::nullopt};
}

Image draw(const Recipe& recipe, const Method& method) {
  Progress progress;
  return render_image(recipe, method, shared_engine(info(method.kernel).backend), progress);
}

class Pictures : public EachBackend {};
INSTANTIATE_FOR_EACH_BACKEND(Pictures);

TEST_P(Pictures, AreTheSameFromEveryKernelAndInstructionSet) {
  Recipe flat = recipe_of("home", 2);
  flat.style = {.palette = builtin_palettes().back(),
                .shading = {.density = 3, .offset = -0.4, .edges = 0, .light = 0}};
  const auto targets = GetParam() == Backend::cpu ? simd_targets() : std::vector<std::int64_t>{0};
  for (const Recipe& recipe : {recipe_of("home", 1), recipe_of("seahorse", 3), flat}) {
    for (const PrecisionInfo& precision : direct_precisions()) {
      const Image expected = draw(recipe, {precision.precision, Kernel::scalar, false});
      for (const KernelInfo& kernel : kernel_table) {
        if (kernel.backend != GetParam()) continue;
        for (const std::int64_t target : targets) {
          const ScopedSimdTarget scope(target);
          EXPECT_EQ(first_difference(draw(recipe, {precision.precision, kernel.kernel, true}), expected), "")
              << kernel.name << ' ' << precision.name << ' ' << describe(recipe.view);
        }
      }
    }
  }
}

TEST_P(Pictures, AreTheSameInAnyTilingWithCountsFromPixelCentres) {
  for (const int samples : {1, 4}) {
    Recipe recipe = recipe_of("seahorse", samples);
    recipe.view.rotation = 25;
    const View& view = recipe.view;
    const Image expected = draw(recipe, {Precision::f64, Kernel::scalar, false});
    const Field expected_centres = reference_field(view, whole(view), Precision::f64);
    const Pipeline pipeline(recipe, method(), {});
    for (const Size size : {Size{16, 16}, {67, 7}, {11, 45}, {66, 44}}) {
      Image image(view.width, view.height);
      Field centres(view.width, view.height, Channels::tracked());
      Progress progress;
      const Tiling tiling(view.width, view.height, size.width, size.height);
      // Backwards, so that a tile that writes past its edge spoils a finished one.
      for (std::size_t i = tiling.size(); i-- > 0;) {
        const auto [column, row, width, height] = tiling[i];
        pipeline.render(engine(), {column, row, width, height}, image.span().from(column, row),
                        centres.span().from(column, row), progress);
      }
      EXPECT_EQ(first_difference(image, expected), "") << size.width << 'x' << size.height;
      EXPECT_EQ(first_difference(centres, expected_centres), "") << size.width << 'x' << size.height;
    }
  }
}

TEST_P(Pictures, AverageTheirSamplesInLinearLight) {
  const Recipe recipe = recipe_of("home", 5);
  const View& view = recipe.view;
  const Colours colours(recipe.style);
  const Image image = draw(recipe, method());

  std::vector<double> mean_light(image.rgb.size());
  std::vector<double> mean_level(image.rgb.size());
  for (const PixelOffset& offset : sample_offsets(recipe.samples)) {
    Field field(view.width, view.height, Channels::tracked());
    Progress progress;
    engine().run({method(), whole(view), {{make_grid(view, Precision::f64, offset), field.span()}}, {}},
                 progress);
    for (std::size_t i = 0; i < field.count.size(); ++i) {
      const LinearRgb light = shade(colours.shader(view), field.span().read(i));
      std::size_t at = 3 * i;
      for (const double channel : {light.red, light.green, light.blue}) {
        mean_light[at] += channel / recipe.samples;
        mean_level[at++] += srgb_level(channel) / recipe.samples;
      }
    }
  }
  double most_from_mean_level = 0;
  for (std::size_t i = 0; i < image.rgb.size(); ++i) {
    ASSERT_NEAR(image.rgb[i], srgb_level(mean_light[i]), 0.55) << "byte " << i;
    most_from_mean_level = std::max(most_from_mean_level, image.rgb[i] - mean_level[i]);
  }
  EXPECT_GT(most_from_mean_level, 10) << "this view cannot tell the two kinds of mean apart";
}

TEST_P(Pictures, AreTheSameWhenStoredFieldsAreShadedLater) {
  Recipe recipe = recipe_of("seahorse", 3);
  const View& view = recipe.view;
  Progress progress;
  std::vector<Field> fields(recipe.samples, Field(view.width, view.height, Channels::tracked()));
  Job iterating{method(), whole(view), {}, std::nullopt};
  for (const PixelOffset& offset : sample_offsets(recipe.samples))
    iterating.layers.push_back(
        {make_grid(view, Precision::f64, offset), fields[iterating.layers.size()].span()});
  engine().run(iterating, progress);

  for (const Shading& shading : {Shading{.density = 2}, Shading{.edges = 0, .light = 0}}) {
    recipe.style.shading = shading;
    const Colours colours(recipe.style);
    Image image(view.width, view.height);
    for (const Patch& patch : {Patch{0, 0, 20, view.height}, {20, 0, view.width - 20, view.height}}) {
      Job job{method(), patch, {}, Colouring{colours.shader(view), image.span().from(patch.x, 0)}};
      for (Field& field : fields) job.layers.push_back({field.span().from(patch.x, 0)});
      engine().run(job, progress);
    }
    EXPECT_EQ(first_difference(image, draw(recipe, method())), "");
  }
}

TEST_P(Pictures, NameTheChannelThatAStoredFieldLacks) {
  Field smooth(4, 4, Channel::fraction);
  Image image(4, 4);
  const Colours colours{Style()};
  Progress progress;
  const Job job{method(), {0, 0, 4, 4}, {{smooth.span()}}, Colouring{colours.shader(View()), image.span()}};
  EXPECT_THAT(message_from([&] { engine().run(job, progress); }), HasSubstr("'distance_x'"));
}

TEST_P(Pictures, AreBlackInsideTheSet) {
  const Recipe recipe = recipe_of("interior", 2);
  EXPECT_EQ(first_difference(draw(recipe, method()), Image(recipe.view.width, recipe.view.height)), "");
}

TEST(Styles, EverySettingAndPaletteChangesThePicture) {
  const Recipe plain = recipe_of("home", 1);
  std::set<std::vector<std::uint8_t>> pictures;
  for (const Palette& palette : builtin_palettes()) {
    Recipe recipe = plain;
    recipe.style.palette = palette;
    EXPECT_TRUE(pictures.insert(draw(recipe, {}).rgb).second) << palette.name;
  }
  EXPECT_GE(pictures.size(), 6U);
  for (const Setting& setting : settings_table()) {
    if (setting.group != Group::colour || !std::holds_alternative<double>(setting.default_value())) continue;
    Settings settings{plain};
    setting.type.parse(settings, {"0.3", setting.name});
    EXPECT_TRUE(pictures.insert(draw(settings.recipe, {}).rgb).second) << setting.name;
  }
}

TEST(Palettes, StartAtTheirFirstKeyAndLoopWithoutASeam) {
  for (const Palette& palette : builtin_palettes()) {
    const std::vector<float> planes = palette_planes(palette);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float* plane = &planes.at(channel * palette_entries);
      EXPECT_NEAR(srgb_level(plane[0]), palette.keys[0] >> (16 - 8 * channel) & 0xff, 0.01) << palette.name;
      for (int i = 0; i < palette_entries; ++i) {
        ASSERT_NEAR(srgb_level(plane[i]), srgb_level(plane[(i + 1) % palette_entries]), 1)
            << palette.name << " at " << i;
      }
    }
  }
}

TEST(SampleOffsets, AreDistinctCentredAndInsideThePixel) {
  for (const int samples : {1, 2, 3, 4, 5, 8, 9, 16, 64, 255, limits::samples}) {
    std::set<double> columns;
    PixelOffset sum;
    for (const PixelOffset& offset : sample_offsets(samples)) {
      EXPECT_LT(std::max(std::abs(offset.x), std::abs(offset.y)), 0.5) << samples;
      columns.insert(offset.x);
      sum = {sum.x + offset.x, sum.y + offset.y};
    }
    EXPECT_EQ(std::ssize(columns), samples);
    EXPECT_LT(std::hypot(sum.x, sum.y), 1e-9) << samples;
  }
}

TEST(Srgb, EncodingMatchesTheStandardCurve) {
  for (int step = 0; step <= 20000; ++step) {
    const auto linear = static_cast<float>(std::pow(step / 20000.0, 2));
    ASSERT_NEAR(encode_srgb(linear), srgb_level(linear), 0.52) << linear;
  }
  for (int level = 0; level < 256; ++level)
    ASSERT_EQ(encode_srgb(static_cast<float>(decode_srgb(level / 255.0))), level);
}

TEST(Srgb, EncodingClampsWhatIsOutOfRange) {
  EXPECT_EQ(encode_srgb(-1), 0);
  EXPECT_EQ(encode_srgb(7), 255);
  EXPECT_EQ(encode_srgb(std::numeric_limits<float>::quiet_NaN()), 0);
}

}  // namespace
}  // namespace warpbrot::test
