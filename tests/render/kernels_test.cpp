// Every kernel, on every instruction set and back end, gives exactly `scalar`'s field.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "cpu/cpu_engine.h"
#include "cpu/processor.h"
#include "model/engine_options.h"
#include "render/pipeline.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

struct Variant {
  Kernel kernel;
  std::int64_t simd_target;  // 0 on the GPU
};

std::ostream& operator<<(std::ostream& stream, const Variant& variant) {
  stream << info(variant.kernel).name;
  return variant.simd_target == 0 ? stream : stream << '_' << simd_target_name(variant.simd_target);
}

std::vector<Variant> variants_on(Backend backend) {
  std::vector<Variant> variants;
  for (const KernelInfo& kernel : kernel_table) {
    if (kernel.backend != backend) continue;
    for (const std::int64_t target : backend == Backend::cpu ? simd_targets() : std::vector<std::int64_t>{0})
      variants.push_back({kernel.kernel, target});
  }
  return variants;
}

class Kernels : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    if (info(GetParam().kernel).backend == Backend::cuda) REQUIRE_GPU();
  }

  static std::vector<Method> methods(Precision precision) {
    return {{precision, GetParam().kernel, false}, {precision, GetParam().kernel, true}};
  }

  static Field run(const View& view, const Patch& patch, const Method& method, Channels channels) {
#if WARPBROT_HAS_CUDA
    if (info(method.kernel).backend == Backend::cuda) return iterate_in_passes(view, patch, method, channels);
#endif
    const ScopedSimdTarget target(GetParam().simd_target);
    cpu::CpuEngine engine(1);  // a new one, whose scratch memory holds no earlier answer
    return iterate(engine, view, patch, method, channels);
  }

  static void expect_same_as_scalar(const View& view, const Patch& patch,
                                    const std::vector<Channels>& channel_sets = {
                                        Channels(), Channels(Channel::fraction), Channels::tracked()}) {
    for (const PrecisionInfo& precision : direct_precisions()) {
      const Field expected = reference_field(view, patch, precision.precision);
      for (const Method& method : methods(precision.precision)) {
        for (const Channels channels : channel_sets) {
          ASSERT_EQ(first_difference(run(view, patch, method, channels), expected), "")
              << describe(view) << ' ' << describe(method, channels);
        }
      }
    }
  }

  static void expect_same_as_scalar(const View& view) {
    expect_same_as_scalar(view, whole(view));
  }

  static void expect_count(const View& view, std::uint64_t count) {
    for (const PrecisionInfo& precision : direct_precisions()) {
      for (const Method& method : methods(precision.precision)) {
        EXPECT_EQ(run(view, whole(view), method, Channels()).count.front(), count)
            << describe(view) << ' ' << describe(method, Channels());
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Cpu, Kernels, testing::ValuesIn(variants_on(Backend::cpu)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Gpu, Kernels, testing::ValuesIn(variants_on(Backend::cuda)),
                         testing::PrintToStringParamName());

TEST_P(Kernels, MatchAtSmallAndAwkwardSizes) {
  for (const Size size : {Size{1, 1}, {33, 7}, {1, 67}, {67, 1}, {2049, 1}, {64, 33}})
    expect_same_as_scalar(scene_view("home", size.width, size.height, 100));
}

TEST_P(Kernels, MatchAtLimitsAroundTheirStretches) {
  for (const int limit : {1, 2, 3, 15, 16, 17, 31, 32, 33, 63, 64, 65, 271, 272, 273, 340, 341, 1000, 1025}) {
    expect_same_as_scalar(scene_view("home", 33, 7, limit));
    expect_same_as_scalar(scene_view("seahorse", 9, 5, limit));
  }
}

TEST_P(Kernels, MatchAtTheSmallestAndLargestRadius) {
  for (const double radius : {2.0, 1e9}) {
    View view = scene_view("home", 33, 21, 400);
    view.escape_radius = radius;
    expect_same_as_scalar(view);
  }
}

// Orbits there are chaotic, stay real, and graze a radius of 2.
TEST_P(Kernels, MatchAlongTheRealAxis) {
  for (const char* zoom : {"40", "4e4", "4e8", "4e16"}) {
    View view = point_view("-2", "0", 300);
    view.zoom = Decimal(zoom);
    view.width = 41;
    view.height = 3;
    view.escape_radius = 2;
    expect_same_as_scalar(view);
  }
}

TEST_P(Kernels, MatchWhereOrbitsOverflowAtOnce) {
  View view = scene_view("home", 9, 7, 100);
  view.zoom = Decimal("1e-9");
  for (const double radius : {2.0, 1e9}) {
    view.escape_radius = radius;
    expect_same_as_scalar(view);
  }
}

TEST_P(Kernels, MatchForEveryFormulaOrRefuseIt) {
  for (const View& view : formula_views()) {
    if (info(GetParam().kernel).is_general) {
      expect_same_as_scalar(view);
    } else {
      const EngineOptions options{.backend = {}, .kernel = GetParam().kernel};
      EXPECT_THAT(message_from([&] { options.require_kernel_for(view.formula(), Precision::f64); }),
                  HasSubstr(set_name(view.formula())));
    }
  }
}

TEST_P(Kernels, MatchInDeepViews) {
  expect_same_as_scalar(scene_view("spiral", 11, 7));
  expect_same_as_scalar(scene_view("seahorse", 17, 9));
}

TEST_P(Kernels, MatchOnTheRimsOfTheShortcuts) {
  for (const char* re : {"0.25", "-0.75", "-1.25", "-1.75"}) {
    View view = point_view(re, "0", 2000);
    view.zoom = Decimal("300");
    view.width = 9;
    view.height = 5;
    expect_same_as_scalar(view);
  }
}

TEST_P(Kernels, GiveAPatchTheSamplesThatItHasInTheWhole) {
  View view = scene_view("home", 101, 67, 100);
  view.rotation = 20;
  for (const PrecisionInfo& precision : direct_precisions()) {
    Field all = reference_field(view, whole(view), precision.precision);
    for (const Patch& patch : {Patch{37, 11, 35, 9}, {100, 66, 1, 1}, {2, 1, 33, 22, 3}, {5, 0, 6, 4, 17}}) {
      Field expected(patch.width, patch.height, Channels::tracked());
      for (std::size_t i = 0; i < patch.size(); ++i) {
        const std::size_t at = (patch.y + i / patch.width * patch.stride) * view.width + patch.x +
                               i % patch.width * patch.stride;
        expected.span().write(i, all.span().read(at));
      }
      for (const Method& method : methods(precision.precision)) {
        EXPECT_EQ(first_difference(run(view, patch, method, Channels::tracked()), expected), "")
            << "stride " << patch.stride << ' ' << describe(method, Channels::tracked());
      }
    }
  }
}

TEST_P(Kernels, MatchInRandomViews) {
  std::mt19937_64 random(20240229);
  // The standard distributions differ between libraries.
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random() >> 11), -53);
  };
  for (int trial = 0; trial < 30; ++trial) {
    // Near the cardioid's rim, where every zoom has both short and long orbits.
    const double angle = uniform(0, 6.283);
    const double zoom = std::pow(10, uniform(0, 4));
    const double radius = 1 + uniform(0, 2) / zoom;
    const double re = radius * std::cos(angle) / 2 - radius * radius * std::cos(2 * angle) / 4;
    const double im = radius * std::sin(angle) / 2 - radius * radius * std::sin(2 * angle) / 4;
    expect_same_as_scalar({.re = Decimal(fmt::format("{}", re)),
                           .im = Decimal(fmt::format("{}", im)),
                           .zoom = Decimal(fmt::format("{}", zoom)),
                           .width = static_cast<int>(uniform(1, 24)),
                           .height = static_cast<int>(uniform(1, 12)),
                           .rotation = uniform(-180, 180),
                           .flip = random() % 2 == 0,
                           .iterations = static_cast<std::uint64_t>(uniform(1, 900)),
                           .escape_radius = std::exp2(uniform(1, 12))});
  }
}

TEST_P(Kernels, KeepBoundaryPointsOfTheSetForEver) {
  constexpr std::uint64_t limit = 5000;
  for (const double radius : {2.0, 256.0}) {
    for (View view :
         {point_view("-2", "0", limit), point_view("0.25", "0", limit), point_view("0", "1", limit)}) {
      view.escape_radius = radius;
      expect_count(view, limit);
    }
  }
}

// From c = 1 the orbit is 1, 2, 5, 26, 677.
TEST_P(Kernels, CountTheFirstStepStrictlyOutsideTheRadius) {
  View view = point_view("1", "0", 100);
  expect_count(view, 5);
  view.escape_radius = 26;
  expect_count(view, 5);
  view.escape_radius = 2;
  expect_count(view, 3);
  view.iterations = 2;
  expect_count(view, 2);
}

class SlowKernels : public Kernels {};

INSTANTIATE_TEST_SUITE_P(Cpu, SlowKernels, testing::ValuesIn(variants_on(Backend::cpu)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Gpu, SlowKernels, testing::ValuesIn(variants_on(Backend::cuda)),
                         testing::PrintToStringParamName());

TEST_P(SlowKernels, MatchAtAMillionPixels) {
  if (info(GetParam().kernel).backend == Backend::cuda) {
    expect_same_as_scalar(scene_view("home", 1001, 999, 500));
  } else {
    const View view = scene_view("home", 1001, 999, 9);
    expect_same_as_scalar(view, whole(view), {Channels::tracked()});
  }
}

TEST(KernelTable, IsIndexedByKernel) {
  for (const KernelInfo& kernel : kernel_table) EXPECT_EQ(info(kernel.kernel).name, kernel.name);
}

// Otherwise the tests above would run one instruction set many times.
TEST(SimdTargets, CanEachBeSelected) {
  ASSERT_THAT(simd_targets(), Not(IsEmpty()));
  for (const std::int64_t target : simd_targets()) {
    const ScopedSimdTarget scope(target);
    const std::string name = simd_target_name(target);
    EXPECT_EQ(cpu::simd_target(), name.starts_with("AVX3") ? "AVX-512" : name);
  }
}

using Engines = EachBackend;
INSTANTIATE_FOR_EACH_BACKEND(Engines);

TEST_P(Engines, CountPast32BitsWithShortcuts) {
  constexpr std::uint64_t limit = (std::uint64_t{1} << 42) + 5;
  for (const char* re : {"-0.1", "-1", "-1.755"}) {  // the cardioid, the disc, and a cycle of three
    const View view = point_view(re, "0", limit);
    for (const PrecisionInfo& precision : direct_precisions()) {
      EXPECT_THAT(
          iterate(engine(), view, whole(view), method(precision.precision), Channels::tracked()).count,
          ElementsAre(limit));
    }
  }
}

TEST_P(Engines, TakeStripsLongerThanATile) {
  for (const Size size : {Size{32771, 2}, {2, 32771}}) {
    View view = scene_view("home", size.width, size.height, 20);
    if (size.width > size.height) view.zoom = Decimal("20000");
    EXPECT_EQ(first_difference(iterate(engine(), view, whole(view), method(), Channels::tracked()),
                               reference_field(view, whole(view), Precision::f64)),
              "");
  }
}

TEST_P(Engines, ReportAllTheirProgressAndNoMore) {
  const View view = scene_view("home", 70, 50);
  Progress progress;
  progress.begin(2 * whole(view).size());
  Image image(view.width, view.height);
  Recipe recipe;
  recipe.view = view;
  Pipeline(recipe, method(), {}).render(engine(), whole(view), image.span(), {}, progress);
  EXPECT_EQ(progress.fraction(), 0.5);
}

TEST_P(Engines, StopWhenCancelledAndWorkAfterwards) {
  const View endless = scene_view("interior", 40, 30, limits::iterations);
  for (const KernelInfo& kernel : kernel_table) {
    if (kernel.backend != GetParam()) continue;
    SCOPED_TRACE(kernel.name);
    Progress progress;
    progress.cancel();
    const Method plain{Precision::f64, kernel.kernel, false};
    if (kernel.backend == Backend::cpu) {
      EXPECT_THROW(render_field(endless, plain, Channels(), engine(), progress), Cancelled);
    } else {  // the GPU finishes a launch first, which would take long under a sanitizer
      EXPECT_THROW(render_field(scene_view("home", 40, 30), plain, Channels(), engine(), progress),
                   Cancelled);
    }
    const View view = scene_view("home", 33, 7);
    EXPECT_EQ(first_difference(iterate(engine(), view, whole(view), plain, Channels::tracked()),
                               reference_field(view, whole(view), Precision::f64)),
              "");
  }
}

TEST_P(Engines, RefuseTheOtherBackEndsKernels) {
  const View view = scene_view("home", 4, 4);
  const Method foreign{Precision::f64, GetParam() == Backend::cpu ? Kernel::fast : Kernel::simd, true};
  EXPECT_THROW(iterate(engine(), view, whole(view), foreign, Channels()), Error);
}

}  // namespace
}  // namespace warpbrot::test
