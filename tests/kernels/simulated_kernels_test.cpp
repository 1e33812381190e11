// Our own kernels, with their real launch code and scheduling, run on the simulator and give the CPU's
// results.

#include "kernels/branches/absolute_value.h"
#include "model/geometry.h"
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

TEST_P(SimulatedDeepKernels, GiveItForEveryFormula) {
  for (const View& view : formula_views()) {
    for (const PrecisionInfo& each : direct_precisions()) expect_cpu_field(view, each.precision);
  }
  for (const View& view : deep_formula_views(7, 3)) {
    for (const PrecisionInfo& each : std::span(precisions).subspan(direct_precisions().size()))
      expect_cpu_field(view, each.precision);
  }
}

TEST(SimulatedAbsoluteValue, HasTheShipsCountsInEachFormAndTheModelsIdleLanes) {
  if (!build_has_ptx()) GTEST_SKIP() << "this build has no PTX";
  using kernels::AbsoluteValue;
  const View view = view_with("formula=burning-ship re=-0.4 im=-0.8 zoom=20 iterations=60", 40, 5);
  const Grid grid = make_grid(view, Precision::f64);
  const Field expected = reference_field(view, whole(view), Precision::f64);
  const simt::WarpSlots branching = simt::predict_branch_on_signs(grid, view.width, view.height);
  const simt::WarpSlots selecting = simt::predict_kernel({Precision::f64, Kernel::divergent},
                                                         info(Kernel::divergent).block, grid, expected, 1);
  EXPECT_GT(branching.all, 1.3 * selecting.all);
  const gpu::Stream stream;
  const gpu::DeviceBuffer<std::uint64_t> counts(expected.count.size());
  const gpu::DeviceBuffer<kernels::StepTally> tally(1);
  for (const AbsoluteValue form : {AbsoluteValue::branch, AbsoluteValue::short_if, AbsoluteValue::select}) {
    gpu::fill_bytes(counts.data(), counts.size(), 0xff, stream);
    gpu::fill_bytes(tally.data(), 1, 0, stream);
    gpu::check(
        kernels::launch_absolute_value(form, {grid, whole(view)}, counts.data(), tally.data(), stream.get()),
        "launching");
    EXPECT_EQ(gpu::download(counts.data(), counts.size(), stream), expected.count);
    const kernels::StepTally counted = gpu::download(tally.data(), 1, stream).front();
    EXPECT_EQ(counted.lane_steps, selecting.active);
    EXPECT_EQ(counted.warp_steps * warp_size, (form == AbsoluteValue::branch ? branching : selecting).all);
  }
}

TEST(SimulatedEngine, StudiesTheOrbitsOfEveryFormulaAsTheCpuDoes) {
  if (!build_has_ptx()) GTEST_SKIP() << "this build has no PTX";
  Recipe recipe;
  recipe.style.shading.method = ColouringMethod::stripes;
  recipe.style.shading.interior = Interior::multiplier;
  Progress progress;
  for (const char* settings :
       {"formula=burning-ship", "formula=tricorn power=3", "julia-re=-0.12 julia-im=0.75"}) {
    recipe.view = view_with(std::string("iterations=60 ") + settings, 11, 7);
    for (const Precision precision : {Precision::f64, Precision::perturbed, Precision::perturbed_f32x2}) {
      const auto picture_on = [&](Backend backend) {
        return render_image(recipe, {precision, default_kernel(backend), true}, shared_engine(backend),
                            progress);
      };
      EXPECT_EQ(first_difference(picture_on(Backend::cuda), picture_on(Backend::cpu)), "") << settings;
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
