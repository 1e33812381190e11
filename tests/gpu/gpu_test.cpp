// How work is cut into launches, and what the CUDA layer does when things go wrong.
#include <array>
#include <optional>
#include <type_traits>

#include "gpu/schedule.h"
#include "model/geometry.h"
#include "render/pipeline.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#if WARPBROT_HAS_CUDA
#include <dlfcn.h>

#include "gpu/device_field.h"
#include "gpu/driver.h"
#include "lab/bench/nvcc.h"
#endif

namespace warpbrot::test {
namespace {

gpu::Device imaginary_device() {
  return {.name = "test",
          .compute_capability = 90,
          .multiprocessors = 100,
          .clock_hz = 1e9,
          .f32_to_f64_ratio = 2};
}

TEST(LaunchBudget, FillsALaunchWithoutOverrunningIt) {
  const gpu::Device device = imaginary_device();
  const gpu::LaunchBudget budget(device, {}, Precision::f64, Channels());
  for (const std::uint64_t pixels : {1, 1000, 1'000'000, 4'000'000}) {
    const int steps = budget.steps_for(pixels);
    EXPECT_EQ(steps % deferred_steps, 0);
    EXPECT_THAT(budget.share(pixels, steps), AllOf(testing::Gt(0.9), testing::Le(1.0))) << pixels;
    // Six operations a step are the least that a kernel with a test can do.
    EXPECT_LT(6.0 * steps * pixels / device.nominal_fma_rate(Precision::f64), 0.05) << pixels;
  }
  EXPECT_NEAR(budget.share(budget.pixels_for(1000), 1000), 1, 1e-3);
}

TEST(LaunchBudget, GivesDearerStepsLessRoom) {
  const auto steps = [](Precision precision, Channels channels) {
    return gpu::LaunchBudget(imaginary_device(), {}, precision, channels).steps_for(1'000'000);
  };
  EXPECT_LT(steps(Precision::f64, Channels()), steps(Precision::f32, Channels()));
  EXPECT_LT(steps(Precision::f64, Channels::tracked()), steps(Precision::f64, Channels()));
}

TEST(LaunchBudget, GivesHigherPowersLessRoom) {
  for (const Precision precision : {Precision::f64, Precision::perturbed}) {
    const auto steps = [&](int power) {
      return gpu::LaunchBudget(imaginary_device(), {.power = power}, precision, Channels())
          .steps_for(100'000);
    };
    EXPECT_LT(steps(3), steps(2));
    EXPECT_LT(4 * steps(16), steps(2));
  }
}

TEST(LaunchBudget, AlwaysMakesProgressAndNeverOverflows) {
  const gpu::Device device = imaginary_device();
  const gpu::LaunchBudget tiny(device, {}, Precision::f64, Channels::tracked(), 1e-12);
  EXPECT_GE(tiny.steps_for(4'000'000), deferred_steps);
  EXPECT_GE(tiny.pixels_for(limits::iterations), std::uint64_t{warp_size} * device.multiprocessors);
  EXPECT_GT(gpu::LaunchBudget(device, {}, Precision::f32, Channels(), 1e9).steps_for(1), 1'000'000);
}

TEST(FastPassSteps, ReachAnyLimitExactlyInFewPasses) {
  for (const char* scene : {"home", "spiral"}) {
    for (const std::uint64_t limit : {1UL, 271UL, 272UL, 273UL, 1000UL, 100'000'000UL, limits::iterations}) {
      const Grid grid = make_grid(scene_view(scene, 1000, 1000, limit), Precision::f64);
      std::uint64_t done = 0;
      for (int passes = 0; done < limit && passes < 40; ++passes) done += gpu::fast_pass_steps(grid, done);
      EXPECT_EQ(done, limit) << scene;
    }
  }
}

TEST(FastPassSteps, StartLongerInDeepViews) {
  const auto first = [](const char* scene) {
    return gpu::fast_pass_steps(make_grid(scene_view(scene, 1000, 1000, 1'000'000), Precision::f64), 0);
  };
  EXPECT_GT(first("spiral"), 2 * first("home"));
}

#if WARPBROT_HAS_CUDA

template <typename T>
constexpr bool is_move_only =
    std::is_nothrow_move_constructible_v<T>&& std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;
static_assert(is_move_only<gpu::DeviceBuffer<int>> && is_move_only<gpu::PinnedBuffer<int>> &&
              is_move_only<gpu::Stream> && is_move_only<gpu::Event>);

TEST(CudaAdvice, SaysWhatToDoOnOneLine) {
  const std::vector<std::pair<cudaError_t, std::string>> cases{
      {cudaErrorStubLibrary, "install"},
      {cudaErrorInsufficientDriver, gpu::driver_version() == 0 ? "no NVIDIA driver" : "update the driver"},
      {cudaErrorUnsupportedPtxVersion, "update the driver"},
      {cudaErrorSystemDriverMismatch, "restart"},
      {cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES"},
      {cudaErrorNoKernelImageForDevice, "-DCMAKE_CUDA_ARCHITECTURES"},
      {cudaErrorNoKernelImageForDevice, gpu::built_architectures()},
      {cudaErrorMemoryAllocation, "smaller size"},
      {cudaErrorIllegalAddress, "while testing"}};
  for (const auto& [error, advice] : cases) {
    EXPECT_THAT(gpu::explain(error, "testing"),
                AllOf(HasSubstr(advice), HasSubstr("--backend cpu"), Not(HasSubstr("\n"))));
  }
}

TEST(CudaAdvice, APascalOrVoltaCardNeedsCuda12) {
  for (const int old : {61, 70}) {
    EXPECT_THAT(message_from<GpuError>([&] { gpu::require_toolkit_for(old, 13000); }),
                HasSubstr("install CUDA 12"));
    EXPECT_NO_THROW(gpu::require_toolkit_for(old, 12090));
  }
  EXPECT_NO_THROW(gpu::require_toolkit_for(75, 13000));
}

const std::string small_kernel = "extern \"C\" __global__ void mark(int* out) { *out = 7; }";

TEST(Toolkit, ACardNewerThanTheCompilersGetsPtx) {
  constexpr int future = 990;
  const TempFolder folder;
  for (const gpu::Compiled& compiled :
       {gpu::compile(small_kernel, {}, future),
        lab::Nvcc(folder / ".", future).compile(small_kernel, {}, Progress())}) {
    EXPECT_GE(compiled.architecture, 90);
    EXPECT_THAT(compiled.image_for(future), HasSubstr(".entry mark"));
    EXPECT_EQ(compiled.image_for(compiled.architecture), compiled.machine_code);
  }
}

TEST(GpuToolkit, RunsThePtxOfAnOlderArchitecture) {
  REQUIRE_GPU();
  const int own = gpu_device().compute_capability;
  const gpu::Stream stream;
  const gpu::DeviceBuffer<int> out(1);
  int* address = out.data();
  const gpu::Module module(gpu::compile(small_kernel, {}, 75).image_for(own));
  module.launch("mark", 1, 1, static_cast<void*>(&address), stream);
  EXPECT_THAT(gpu::download(out.data(), 1, stream), testing::ElementsAre(7));
}

TEST(Toolkit, IsFoundOffTheLoadersPathWithItsCompanions) {
  const TempFolder folder;
  std::filesystem::create_directories(folder / "extras/CUPTI/lib64");
  const std::string companion = folder / "extras/CUPTI/lib64/libcompanion.so";
  std::filesystem::copy_file(denying_cupti(), folder / "extras/CUPTI/lib64/libelsewhere.so");
  std::filesystem::copy_file(denying_cupti(), companion);
  const auto load = [] { return gpu::SharedLibrary("libelsewhere.so", "WARPBROT_ELSEWHERE"); };
  EXPECT_THAT(message_from<GpuError>(load), HasSubstr("CUDA_HOME"));
  const auto load_from_home = [&] {
    setenv("CUDA_HOME", (folder / ".").c_str(), 1);
    load().load_companion("libcompanion.so");
    std::_Exit(dlopen(companion.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr ? 0 : 1);
  };
  EXPECT_EXIT(load_from_home(), testing::ExitedWithCode(0), "");
}

TEST(GpuBuffers, HandOverTheirMemoryWhenMoved) {
  REQUIRE_GPU();
  const gpu::Stream stream;
  gpu::PinnedBuffer<int> pinned(3);
  std::copy_n(std::array{4, 5, 6}.data(), 3, pinned.data());
  gpu::DeviceBuffer<int> kept(1);
  {
    gpu::DeviceBuffer<int> first(3);
    gpu::copy(pinned.data(), first.data(), 3, stream);
    kept = std::move(first);
    EXPECT_EQ(first.size(), 0U);  // NOLINT(bugprone-use-after-move)
  }
  EXPECT_THAT(gpu::download(kept.data(), kept.size(), stream), ElementsAre(4, 5, 6));
}

// "Slow" also keeps it from compute-sanitizer, which counts a failed call as an error.
TEST(SlowGpuBuffers, ExplainAnImpossibleSizeAndRecover) {
  REQUIRE_GPU();
  gpu::DeviceBuffer<std::byte> buffer(16);
  EXPECT_THAT(message_from<GpuError>([&] { buffer.reserve(std::size_t{1} << 46); }),
              AllOf(HasSubstr("out of memory"), HasSubstr("smaller size")));
  EXPECT_EQ(buffer.size(), 0U);
  const View view = point_view("1", "0", 100);
  EXPECT_THAT(iterate_in_passes(view, whole(view), {Precision::f64, Kernel::fast, true}, Channels()).count,
              ElementsAre(5U));
}

std::vector<Kernel> cuda_kernels() {
  std::vector<Kernel> found;
  for (const KernelInfo& kernel : kernel_table) {
    if (kernel.backend == Backend::cuda) found.push_back(kernel.kernel);
  }
  return found;
}

std::string kernel_name(const testing::TestParamInfo<Kernel>& test) {
  return std::string(info(test.param).name);
}

class Passes : public testing::TestWithParam<Kernel> {
 protected:
  static constexpr double shortest_launches = 1e-9;

  void SetUp() override { REQUIRE_GPU(); }

  // Returns the fewest launches that any of the runs took.
  static int expect_same_as_scalar(const View& view, gpu::PassOptions options,
                                   std::optional<BlockShape> block = std::nullopt) {
    int launches = 0;
    int fewest = std::numeric_limits<int>::max();
    options.after_launch = [&] { ++launches; };
    for (const PrecisionInfo& precision : direct_precisions()) {
      const Field expected = reference_field(view, whole(view), precision.precision);
      for (const Channels channels : {Channels(), Channels::tracked()}) {
        for (const bool shortcuts : {false, true}) {
          if (shortcuts && !info(GetParam()).has_shortcuts) continue;
          const Method method{precision.precision, GetParam(), shortcuts, block};
          launches = 0;
          EXPECT_EQ(
              first_difference(iterate_in_passes(view, whole(view), method, channels, options), expected), "")
              << describe(view) << ' ' << describe(method, channels);
          if (!shortcuts) fewest = std::min(fewest, launches);
        }
      }
    }
    return fewest;
  }

  // Cancels work that would take minutes after `launches` launches, and returns the time of each.
  static std::vector<double> time_until_cancelled(gpu::PassRunner& runner, const gpu::Stream& stream,
                                                  int side, Precision precision, Channels channels,
                                                  std::size_t launches, gpu::PassOptions options = {}) {
    const View view = scene_view("interior", side, side, 100'000'000);
    const Grid grid = make_grid(view, precision);
    gpu::DeviceField storage;
    const FieldSpan field = storage.resize(whole(view), channels);
    Progress progress;
    std::vector<gpu::Event> marks(1);
    options.after_launch = [&] {
      marks.emplace_back().record(stream);
      if (marks.size() > launches) progress.cancel();
      if (marks.size() > launches + 40) throw Error("the cancellation was ignored");
    };
    marks.front().record(stream);
    EXPECT_THROW(runner.iterate({precision, GetParam(), false}, grid, whole(view), field, progress, options),
                 Cancelled);
    std::vector<double> ms(marks.size() - 1);
    for (std::size_t i = 0; i < ms.size(); ++i) ms[i] = marks[i + 1].ms_since(marks[i]);
    return ms;
  }
};

INSTANTIATE_TEST_SUITE_P(Gpu, Passes, testing::ValuesIn(cuda_kernels()), kernel_name);

// More passes than there are counters, so that both banks are used again.
TEST_P(Passes, GiveTheSameFieldHoweverMany) {
  EXPECT_GT(expect_same_as_scalar(scene_view("home", 33, 21, 2500), {nullptr, shortest_launches, {}}), 32);
  expect_same_as_scalar(scene_view("spiral", 9, 7, 3000), {nullptr, shortest_launches, {}});
}

TEST_P(Passes, GiveTheSameFieldInAnyBlockShape) {
  for (const BlockShape block : {BlockShape{48, 1}, {10, 10}}) {
    SCOPED_TRACE(testing::Message() << block.width << 'x' << block.height);
    gpu::PassOptions options;
    // The lanes of `refill` vote as whole warps.
    const auto shape = GetParam() != Kernel::refill ? std::optional(block) : std::nullopt;
    expect_same_as_scalar(scene_view("home", 53, 23, 500), options, shape);
    options.launch_seconds = shortest_launches;
    expect_same_as_scalar(scene_view("home", 53, 23, 200), options, shape);
  }
}

TEST_P(Passes, StopAtTheNextLaunchWhenCancelled) {
  const gpu::Stream stream;
  gpu::PassRunner runner(gpu_device(), stream);
  EXPECT_EQ(time_until_cancelled(runner, stream, 16, Precision::f64, Channels(), 3,
                                 {nullptr, shortest_launches, {}})
                .size(),
            3U);
}

class SlowPasses : public Passes {};
INSTANTIATE_TEST_SUITE_P(Gpu, SlowPasses, testing::ValuesIn(cuda_kernels()), kernel_name);

TEST_P(SlowPasses, GiveTheSameFieldInBands) {
  // A band is never less than fills the GPU; this is a little over two of them.
  const gpu::LaunchBudget budget(gpu_device(), {}, Precision::f64, Channels(), shortest_launches);
  constexpr int width = 501;
  const int height = static_cast<int>(2 * budget.pixels_for(limits::iterations) / width) + 7;
  EXPECT_GE(expect_same_as_scalar(scene_view("home", width, height, 50), {nullptr, shortest_launches, {}}),
            3);
  expect_same_as_scalar(scene_view("home", width, height, 200), {nullptr, shortest_launches, {}});
}

TEST_P(SlowPasses, NeverLastLongEnoughForAWatchdog) {
  const gpu::Stream stream;
  gpu::PassRunner runner(gpu_device(), stream);
  // `fast` takes a dozen passes to grow to its longest.
  const std::size_t launches = GetParam() == Kernel::fast ? 14 : 3;
  for (const int side : {8, 2048}) {
    for (const PrecisionInfo& precision : direct_precisions()) {
      for (const Channels channels : {Channels(), Channels::tracked()}) {
        time_until_cancelled(runner, stream, side, precision.precision, channels, 2);  // loads and allocates
        EXPECT_THAT(time_until_cancelled(runner, stream, side, precision.precision, channels, launches),
                    testing::Each(testing::Lt(50.0)))
            << side << " a side, " << describe({precision.precision, GetParam(), false}, channels);
      }
    }
  }
}

#endif

TEST(SlowGpuEngine, JoinsItsTilesWithoutASeam) {
  REQUIRE_GPU();
  const Recipe recipe{scene_view("home", 2300, 2001, 40), {}, 2, std::nullopt};
  const auto draw = [&](Backend backend) {
    Progress progress;
    return render_image(recipe, {Precision::f64, default_kernel(backend), true}, shared_engine(backend),
                        progress);
  };
  EXPECT_EQ(first_difference(draw(Backend::cuda), draw(Backend::cpu)), "");
}

}  // namespace
}  // namespace warpbrot::test
