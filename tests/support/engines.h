// Engines, views and comparisons for the tests that iterate.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/device.h"
#include "model/image.h"
#include "model/view.h"

#if WARPBROT_HAS_CUDA
#include "gpu/pass_runner.h"
#endif

namespace warpbrot::test {

// Why the GPU cannot be used, or empty if it can.
const std::string& gpu_problem();
// Whether WARPBROT_REQUIRE_GPU=1 is set.
bool gpu_is_required();
const gpu::Device& gpu_device();
// One for each back end, shared by all tests.
Engine& shared_engine(Backend backend);

// The instruction sets that are both compiled in and supported here, as Highway's bits.
std::vector<std::int64_t> simd_targets();
std::string simd_target_name(std::int64_t target);

// Makes the CPU kernels use one instruction set while it lives; 0 means the best.
class ScopedSimdTarget {
 public:
  explicit ScopedSimdTarget(std::int64_t target);
  ScopedSimdTarget(const ScopedSimdTarget&) = delete;
  ScopedSimdTarget& operator=(const ScopedSimdTarget&) = delete;
  ~ScopedSimdTarget();
};

inline std::span<const PrecisionInfo> direct_precisions() {
  return std::span(precisions).first(3);
}

// 0 iterations keeps the scene's own limit.
View scene_view(std::string_view name, int width, int height, std::uint64_t iterations = 0);
// One pixel, exactly at c.
View point_view(std::string_view re, std::string_view im, std::uint64_t iterations);
// From words such as "formula=tricorn zoom=1e9", over `home` at this size.
View view_with(std::string_view settings, int width, int height);
// A small picture of each kind of kernel for the other formulas, and of each that may differ in rounding.
std::vector<View> formula_views();
// Perturbed ones.
std::vector<View> deep_formula_views(int width, int height);
// As command-line flags, so that a failure can be repeated by hand.
std::string describe(const View& view);
std::string describe(const Method& method, Channels channels);

// The output is poisoned first, so a sample that is not written equals nothing.
Field iterate(Engine& engine, const View& view, const Patch& patch, const Method& method, Channels channels);
// What every kernel must give: `scalar`'s field, with every channel.
Field reference_field(const View& view, const Patch& patch, Precision precision);

#if WARPBROT_HAS_CUDA
// Poisons the device's memory too, where an engine would keep the last job's results.
Field iterate_in_passes(const View& view, const Patch& patch, const Method& method, Channels channels,
                        const gpu::PassOptions& options = {});
#endif

// Empty if they agree. Fields are compared in the arrays that `actual` has.
std::string first_difference(const Field& actual, const Field& expected);
std::string first_difference(const Image& actual, const Image& expected);

}  // namespace warpbrot::test
