// Our own kernels, with their real launch code and scheduling, run on the simulator and give the CPU's
// results.

#include "render/pipeline.h"
#include "simt/kernel_model.h"
#include "simt/runtime/simulated_device.h"
#include "tests/support/digits.h"

extern const warpbrot::simt::SimulatorCalls* warpbrot_simulator;

namespace warpbrot::test {
namespace {

// Before the constructors in which nvcc's code registers the kernels.
__attribute__((constructor(101))) void start_simulator() {
  constexpr std::uint64_t step_limit = 100'000'000;
  warpbrot_simulator =
      &simt::start_simulated_device({simt::RunKind::simulated, {}, 90, 0, 2, step_limit, {}});
}

bool build_has_ptx() {
  return gpu::built_architectures().find("PTX") != std::string::npos;
}

class SimulatedKernels : public testing::TestWithParam<KernelInfo> {
 protected:
  void SetUp() override {
    if (!build_has_ptx()) GTEST_SKIP() << "this build has no PTX";
  }

  static void expect_cpu_field(const View& view, Precision precision) {
    const Field expected = reference_field(view, whole(view), precision);
    for (const auto& [shortcuts, channels] : {std::pair(false, Channels()), {true, Channels::tracked()}}) {
      const Method method{precision, GetParam().kernel, shortcuts};
      EXPECT_EQ(first_difference(iterate_in_passes(view, whole(view), method, channels), expected), "")
          << describe(view) << ' ' << describe(method, channels);
    }
  }
};

std::vector<KernelInfo> cuda_kernels(bool only_deep) {
  std::vector<KernelInfo> found;
  for (const KernelInfo& each : kernel_table) {
    const bool is_deep = each.kernel == Kernel::divergent || each.kernel == Kernel::fast;
    if (each.backend == Backend::cuda && (is_deep || !only_deep)) found.push_back(each);
  }
  return found;
}

using SimulatedDeepKernels = SimulatedKernels;

const auto kernel_name = [](const testing::TestParamInfo<KernelInfo>& each) {
  return std::string(each.param.name);
};
INSTANTIATE_TEST_SUITE_P(Each, SimulatedKernels, testing::ValuesIn(cuda_kernels(false)), kernel_name);
INSTANTIATE_TEST_SUITE_P(Each, SimulatedDeepKernels, testing::ValuesIn(cuda_kernels(true)), kernel_name);

TEST_P(SimulatedKernels, GiveTheCpusField) {
  for (const PrecisionInfo& each : direct_precisions()) {
    expect_cpu_field(scene_view("home", 67, 21, 300), each.precision);
    expect_cpu_field(scene_view("seahorse", 33, 7, 1025), each.precision);
  }
}

TEST_P(SimulatedDeepKernels, GiveTheCpusField) {
  for (const PrecisionInfo& each : std::span(precisions).subspan(direct_precisions().size()))
    expect_cpu_field(scene_view("kf-1e14", 17, 5), each.precision);
}

TEST_P(SimulatedDeepKernels, GiveItInManyShortPassesToo) {
  // The first place is mostly skipped, and the second mostly stepped.
  for (const View& view : {scene_view("kf-1e50", 7, 5), scene_view("spiral", 17, 5, 3000)}) {
    for (const PrecisionInfo& each : std::span(precisions).subspan(direct_precisions().size())) {
      int launches = 0;
      const gpu::PassOptions options{.launch_seconds = 1e-9, .after_launch = [&] { ++launches; }};
      const Method method{each.precision, GetParam().kernel, false};
      EXPECT_EQ(first_difference(iterate_in_passes(view, whole(view), method, Channels::tracked(), options),
                                 reference_field(view, whole(view), method.precision)),
                "")
          << each.name;
      EXPECT_GT(launches, 3);
    }
  }
}

TEST(SimulatedDigitStepper, GivesTheCpusDigits) {
  if (!build_has_ptx()) GTEST_SKIP() << "this build has no PTX";
  expect_gpu_digits({21'000, 30'000, 160'000}, 3);
}

TEST(SimulatedEngine, ColoursAPictureAsTheCpuDoes) {
  if (!build_has_ptx()) GTEST_SKIP() << "this build has no PTX";
  Recipe recipe;
  recipe.view = scene_view("home", 45, 30, 200);
  Progress progress;
  const auto picture_on = [&](Backend backend) {
    return render_image(recipe, {Precision::f64, default_kernel(backend), true}, shared_engine(backend),
                        progress);
  };
  EXPECT_EQ(first_difference(picture_on(Backend::cuda), picture_on(Backend::cpu)), "");
}

}  // namespace
}  // namespace warpbrot::test
