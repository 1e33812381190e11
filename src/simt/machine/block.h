// Runs thread blocks, one after another: their warps in turn, and their barriers.
#pragma once

#include <deque>

#include "base/progress.h"
#include "simt/machine/simulated_warp.h"

namespace warpbrot::simt {

struct LaunchShape {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t dynamic_shared_bytes = 0;
  std::vector<std::uint64_t> only_blocks = {};  // a sample, for a kernel whose blocks are independent
};

class BlockRunner {
 public:
  BlockRunner(const Program& program, DeviceMemory& memory, const CountsView& counts,
              const LaunchShape& shape);

  // `parameters` is the address of the kernel's arguments. Returns what the block printed. Throws Fault, also
  // once its warps have issued `step_limit` instructions.
  std::string run(const Dim3& index, std::uint64_t parameters, std::uint64_t step_limit,
                  const Progress& progress);
  // Of a block that threw.
  [[nodiscard]] const std::string& printed() const { return state_.printed; }

 private:
  void pass_barrier();
  void check_absentees(SimulatedWarp& warp, LaneMask arrived, std::uint32_t barrier);

  Dim3 grid_;
  BlockState state_;
  std::deque<SimulatedWarp> warps_;
};

}  // namespace warpbrot::simt
