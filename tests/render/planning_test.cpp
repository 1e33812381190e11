// The choices made before a render, and the threads that share it.
#include <algorithm>
#include <optional>

#include "render/pipeline.h"
#include "render/plan.h"
#include "render/precision_choice.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Progress unwatched;

Recipe recipe_of(const View& view) {
  return {view, {}, 1, std::nullopt};
}

TEST(PrecisionChoice, AutoDrawsTheScenesWithoutAWarning) {
  for (const char* scene : {"home", "seahorse", "spiral", "interior"})
    EXPECT_EQ(choose_precision(scene_view(scene, 1000, 1000), std::nullopt).warning, std::nullopt) << scene;
  EXPECT_EQ(choose_precision(scene_view("spiral", 1000, 1000), std::nullopt).precision, Precision::f64);
}

TEST(PrecisionChoice, AForcedPrecisionIsGrantedAndWarnsIfTooCoarse) {
  const PrecisionChoice coarse = choose_precision(scene_view("spiral", 1000, 1000), Precision::f32);
  EXPECT_EQ(coarse.precision, Precision::f32);
  EXPECT_THAT(coarse.warning.value_or(""), AllOf(HasSubstr("f32"), HasSubstr("blocks")));
  EXPECT_EQ(choose_precision(scene_view("home", 1000, 1000), Precision::f32).warning, std::nullopt);
  EXPECT_NE(choose_precision(scene_view("kf-1e50", 1000, 1000), Precision::f64).warning, std::nullopt);
}

TEST(PrecisionChoice, DependsOnTheHeightAsWellAsTheZoom) {
  EXPECT_NEAR(spare_bits(scene_view("home", 10, 100), Precision::f32) -
                  spare_bits(scene_view("home", 10, 1600), Precision::f32),
              4, 1e-9);
}

TEST(PrecisionChoice, AutoFollowsTheDepthAndTheCardsF64Rate) {
  const auto chosen = [](const char* scene, bool slow_f64, std::optional<Precision> forced = std::nullopt) {
    return choose_precision(scene_view(scene, 1000, 1000), forced, slow_f64).precision;
  };
  EXPECT_EQ(chosen("kf-1e14", false), Precision::perturbed);
  EXPECT_EQ(chosen("kf-4e533", false), Precision::perturbed_floatexp);
  EXPECT_EQ(chosen("seahorse", true), Precision::f32x2);
  EXPECT_EQ(chosen("kf-1e14", true), Precision::perturbed_f32x2);
  EXPECT_EQ(chosen("kf-1e50", false, Precision::f32x2), Precision::perturbed_f32x2);
  EXPECT_EQ(chosen("seahorse", true, Precision::f64), Precision::f64);
}

std::uint64_t automatic_limit(const View& view, int threads) {
  Recipe recipe = recipe_of(view);
  EngineOptions options;
  options.threads = threads;
  choose_iterations(recipe, options, unwatched);
  return recipe.view.iterations;
}

TEST(AutomaticIterations, LeaveAlmostNothingThatWouldEscapeLater) {
  for (const char* scene : {"home", "spiral"}) {
    View view = scene_view(scene, 60, 40, 1);
    const std::uint64_t limit = automatic_limit(view, 2);
    view.iterations = 10 * limit;
    const Field field = iterate(shared_engine(Backend::cpu), view, whole(view), {}, Channels());
    const auto escaping_from = [&](std::uint64_t first) {
      return std::count_if(field.count.begin(), field.count.end(),
                           [&](std::uint64_t count) { return count >= first && count < view.iterations; });
    };
    EXPECT_LE(escaping_from(limit), std::ssize(field.count) / 500) << scene;
    EXPECT_GT(escaping_from(limit / 20), 0) << scene << " got a wasteful limit of " << limit;
  }
}

TEST(AutomaticIterations, DependOnTheViewAlone) {
  EXPECT_EQ(automatic_limit(scene_view("seahorse", 40, 30, 5), 1),
            automatic_limit(scene_view("seahorse", 40, 30, 1'000'000), 3));
}

TEST(AutomaticIterations, StayLowWhereNothingEscapes) {
  EXPECT_LE(automatic_limit(scene_view("interior", 100, 100), 2), 10'000U);
}

TEST(Planning, KeepsASmallPictureOnTheCpuAndSaysWhy) {
  // A busy machine can stall the trial and so inflate one estimate.
  Plan plan;
  for (int attempt = 0; attempt < 5 && (!plan.engine || plan.startup_ms > 0); ++attempt)
    plan = make_plan(recipe_of(scene_view("home", 32, 32)), {}, unwatched);
  EXPECT_EQ(plan.engine->backend(), Backend::cpu);
  EXPECT_EQ(plan.method.kernel, Kernel::simd);
  EXPECT_THAT(plan.reason, HasSubstr("less than a GPU takes to start"));
}

TEST(SlowGpuPlanning, SendsLongWorkToTheDevice) {
  REQUIRE_GPU();
  Recipe recipe = recipe_of(scene_view("interior", 4000, 4000, 1'000'000));
  recipe.precision = Precision::f32;  // in which any card beats one thread
  EngineOptions options;
  options.shortcuts = false;
  options.threads = 1;
  const Plan plan = make_plan(recipe, options, unwatched);
  EXPECT_EQ(plan.engine->backend(), Backend::cuda) << plan.reason;
  EXPECT_EQ(plan.method.kernel, Kernel::fast);
}

TEST(Planning, AKernelImpliesItsBackEnd) {
  for (const KernelInfo& kernel : kernel_table) {
    EngineOptions options;
    options.kernel = kernel.kernel;
    EXPECT_EQ(options.required_backend(), kernel.backend);
    options.backend = kernel.backend == Backend::cpu ? Backend::cuda : Backend::cpu;
    EXPECT_THAT(message_from([&] { return options.required_backend(); }),
                HasSubstr(std::string(kernel.name)));
  }
}

}  // namespace
}  // namespace warpbrot::test
