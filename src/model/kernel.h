// The one table of named kernels, for the command line, the lab and the tests.
#pragma once

#include <array>
#include <string_view>

#include "base/warp.h"
#include "fractal/formulas.h"
#include "model/precision.h"

namespace warpbrot {

enum class Backend { cpu, cuda };

constexpr std::string_view name_of(Backend backend) {
  return backend == Backend::cpu ? "cpu" : "cuda";
}

enum class Kernel { scalar, simd, divergent, branchless, tiled, unrolled, refill, fast };

// A thread block in pixels. Warps are its threads taken 32 at a time in reading order, so a block
// 32 wide has 32x1 warps and a block 8 wide has 8x4 warps.
struct BlockShape {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr int threads() const { return width * height; }
  bool operator==(const BlockShape&) const = default;
};

// How many steps the GPU kernels that defer the escape test take between two tests.
constexpr int deferred_steps = 32;

// `fast`'s later passes hold long orbits, so longer stretches pay, unless they delay finding a cycle.
constexpr int fast_later_steps(bool shortcuts) {
  return shortcuts ? deferred_steps : 2 * deferred_steps;
}

// In a deep view, a warp of `fast`'s first pass with fewer lanes running leaves them to the next pass.
constexpr int fast_fewest_lanes = warp_size / 4;

// Four for each scheduler hide the latency of arithmetic; more would only lengthen the idle end.
constexpr int refill_warps_per_multiprocessor = 16;

struct KernelInfo {
  std::string_view name;
  Kernel kernel;
  Backend backend;
  BlockShape block;
  bool has_shortcuts;
  bool is_general;  // it also draws perturbed views, and other formulas than the classic one
  std::string_view idea;
};

constexpr std::array<KernelInfo, 8> kernel_table{{
    {"scalar", Kernel::scalar, Backend::cpu, {}, false, true, "the textbook loop, one pixel at a time"},
    {"simd", Kernel::simd, Backend::cpu, {}, true, true, "interleaved vectors, repacked as pixels finish"},
    {"divergent", Kernel::divergent, Backend::cuda, {32, 4}, false, true, "the textbook loop in 32x1 warps"},
    {"branchless",
     Kernel::branchless,
     Backend::cuda,
     {32, 4},
     false,
     false,
     "a fixed trip count and no branch"},
    {"tiled", Kernel::tiled, Backend::cuda, {8, 16}, false, true, "the textbook loop in 8x4 warps"},
    {"unrolled",
     Kernel::unrolled,
     Backend::cuda,
     {8, 16},
     false,
     false,
     "one test in 32 steps, with rollback"},
    {"refill", Kernel::refill, Backend::cuda, {32, 4}, false, false, "a finished lane takes a new pixel"},
    {"fast", Kernel::fast, Backend::cuda, {8, 16}, true, true, "unrolled, and repacked between short passes"},
}};

constexpr const KernelInfo& info(Kernel kernel) {
  return kernel_table[static_cast<std::size_t>(kernel)];
}

constexpr bool can_draw(Kernel kernel, Formula formula, Precision precision) {
  return info(kernel).is_general || (formula.is_classic() && !is_perturbed(precision));
}

constexpr Kernel default_kernel(Backend backend) {
  return backend == Backend::cpu ? Kernel::simd : Kernel::fast;
}

}  // namespace warpbrot
