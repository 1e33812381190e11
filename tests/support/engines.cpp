#include "tests/support/engines.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "cpu/cpu_engine.h"
#include "deep/grid_maker.h"
#include "model/geometry.h"
#include "model/scenes.h"
#include "model/settings.h"

#if WARPBROT_HAS_CUDA
#include "gpu/device_field.h"
#endif

namespace warpbrot::test {
namespace {

// NaN as a float, and past every limit as a count.
constexpr unsigned char poison = 0xff;

template <typename T>
std::string array_difference(std::string_view name, const std::vector<T>& actual,
                             const std::vector<T>& expected, std::size_t width, std::size_t per_pixel = 1) {
  if (actual.empty()) return {};
  if (actual.size() != expected.size()) return fmt::format("{} has the wrong size", name);
  const T* const got = actual.data();
  const T* const wanted = expected.data();
  for (std::size_t i = 0, size = actual.size(); i < size; ++i) {
    if (got[i] != wanted[i]) {
      return fmt::format("{} at ({}, {}) is {}, not {}. ", name, i / per_pixel % width, i / per_pixel / width,
                         got[i], wanted[i]);
    }
  }
  return {};
}

}  // namespace

const gpu::Device& gpu_device() {
  static const gpu::Device device = gpu::open_device();
  return device;
}

const std::string& gpu_problem() {
  static const std::string problem = []() -> std::string {
    try {
      gpu_device();
      return {};
    } catch (const GpuError& error) {
      return error.what();
    }
  }();
  return problem;
}

bool gpu_is_required() {
  const char* const setting = std::getenv("WARPBROT_REQUIRE_GPU");
  return setting != nullptr && std::string_view(setting) == "1";
}

Engine& shared_engine(Backend backend) {
  if (backend == Backend::cpu) {
    static cpu::CpuEngine engine(3);
    return engine;
  }
  static const std::unique_ptr<Engine> engine = gpu::make_engine(gpu_device());
  return *engine;
}

std::vector<std::int64_t> simd_targets() {
  return hwy::SupportedAndGeneratedTargets();
}

std::string simd_target_name(std::int64_t target) {
  return hwy::TargetName(target);
}

ScopedSimdTarget::ScopedSimdTarget(std::int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
}

ScopedSimdTarget::~ScopedSimdTarget() {
  hwy::SetSupportedTargetsForTest(0);
}

View scene_view(std::string_view name, int width, int height, std::uint64_t iterations) {
  View view = named(scenes(), name, "scene").view();
  view.width = width;
  view.height = height;
  if (iterations != 0) view.iterations = iterations;
  return view;
}

View point_view(std::string_view re, std::string_view im, std::uint64_t iterations) {
  return {.re = Decimal(re), .im = Decimal(im), .width = 1, .height = 1, .iterations = iterations};
}

View view_with(std::string_view settings, int width, int height) {
  Settings made{{scene_view("home", width, height), {}, 1, {}}};
  for (const std::string_view word : split(settings, ' ')) {
    const std::vector<std::string_view> parts = split(word, '=');
    setting_named(parts.at(0)).type.parse(made, {parts.at(1), parts.at(0)});
  }
  return made.recipe.view;
}

std::vector<View> formula_views() {
  std::vector<View> views;
  for (const char* settings :
       {"formula=burning-ship", "formula=tricorn rotate=20 stretch=2 stretch-angle=70", "power=3",
        "power=16 zoom=0.3", "formula=burning-ship power=5 flip=true",
        "formula=tricorn power=4 escape-radius=2", "julia-re=-0.8 julia-im=0.156",
        // Orbits sink to the real axis in the first, and stay on it in the second. Some pass exactly through
        // 0.
        "julia-re=-1 julia-im=0", "julia-re=-1.9 julia-im=0",
        "julia-re=-2 julia-im=1e-310 escape-radius=3 zoom=0.4",
        "formula=burning-ship julia-re=-0.6 julia-im=-0.9",
        "formula=tricorn power=7 julia-re=0.7 julia-im=0.45", "julia-re=0 julia-im=1 zoom=0.002"})
    views.push_back(view_with(std::string("re=0 iterations=400 ") + settings, 19, 11));
  return views;
}

std::vector<View> deep_formula_views(int width, int height) {
  const char* const deep_ship =
      "formula=burning-ship re=-1.86049638617966218047393305407049757 "
      "im=-0.00043595411857784244816343366485907 zoom=4e25";
  std::vector<View> views;
  for (const char* settings :
       {deep_ship,
        // The fold crosses the view, beside its centre.
        "formula=burning-ship re=-1.9 im=4e-61 zoom=1e60",
        "formula=tricorn re=-1.9 im=1e-70 zoom=1e70 stretch=30 stretch-angle=25",
        "power=3 re=0.51079795628016743081 im=0.10782647938909080293 zoom=2e5",
        "julia-re=0 julia-im=1 re=0 zoom=1e40", "julia-re=0 julia-im=1 re=0 im=1 zoom=1e90",
        "julia-re=-1 julia-im=0.1 re=0 zoom=0.01"})
    views.push_back(view_with(std::string("iterations=700 ") + settings, width, height));
  return views;
}

std::string describe(const View& view) {
  const Settings settings{{view, {}, 1, {}}};
  std::string flags;
  for (const Setting& setting : settings_table()) {
    if (!setting.is_at_default(settings))
      flags += fmt::format("--{}={} ", setting.name, text_of(setting.type.value(settings)));
  }
  return flags;
}

std::string describe(const Method& method, Channels channels) {
  std::string names = "count";
  for (int i = 0; i < channel_count; ++i) {
    if (channels.has(i)) names += fmt::format(", {}", channel_names[i]);
  }
  return fmt::format("--kernel {} --precision {}{} ({})", info(method.kernel).name,
                     info(method.precision).name, method.shortcuts ? "" : " --no-shortcuts", names);
}

Field iterate(Engine& engine, const View& view, const Patch& patch, const Method& method, Channels channels) {
  Field field(patch.width, patch.height, channels);
  for_each_array(field.span(), field.span(), [&](const auto* /*same*/, auto* array) {
    std::memset(array, poison, patch.size() * sizeof *array);
  });
  Progress progress;
  engine.run(
      {method, patch, {{GridMaker(view, method.precision, progress).grid(view), field.span()}}, std::nullopt},
      progress);
  return field;
}

Field reference_field(const View& view, const Patch& patch, Precision precision) {
  return iterate(shared_engine(Backend::cpu), view, patch, {precision, Kernel::scalar, false},
                 Channels::tracked());
}

#if WARPBROT_HAS_CUDA
Field iterate_in_passes(const View& view, const Patch& patch, const Method& method, Channels channels,
                        const gpu::PassOptions& options) {
  static const gpu::Stream stream;
  static gpu::PassRunner runner(gpu_device(), stream);
  static gpu::DeviceField storage;
  const FieldSpan on_device = storage.resize(patch, channels);
  for_each_array(on_device, on_device, [&](const auto* /*same*/, auto* array) {
    gpu::fill_bytes(array, patch.size(), poison, stream);
  });
  Progress progress;
  runner.iterate(method, GridMaker(view, method.precision, progress).grid(view), patch, on_device, progress,
                 options);

  Field field(patch.width, patch.height, channels);
  for_each_array(on_device, field.span(),
                 [&](const auto* from, auto* to) { gpu::copy(from, to, patch.size(), stream); });
  stream.wait();
  return field;
}
#endif

std::string first_difference(const Field& actual, const Field& expected) {
  if (actual.width != expected.width || actual.height != expected.height) return "the sizes differ";
  std::string difference = array_difference("count", actual.count, expected.count, actual.width);
  for (int i = 0; i < channel_count; ++i)
    difference += array_difference(channel_names[i], actual.values[i], expected.values[i], actual.width);
  return difference;
}

std::string first_difference(const Image& actual, const Image& expected) {
  if (actual.width != expected.width || actual.height != expected.height) return "the sizes differ";
  return array_difference("a channel", actual.rgb, expected.rgb, actual.width, 3);
}

}  // namespace warpbrot::test
