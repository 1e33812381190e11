// The same loop as `divergent`, launched in blocks 8 wide, so that a warp is a tile of 8x4 pixels.
//
// Wins: pixels that are close have similar counts, so fewer lanes wait. It costs nothing but the
// launch shape, and is the first thing to try in any kernel over an image.
// Loses: where counts are chaotic from one pixel to the next, no shape helps. Each warp also writes
// four short rows instead of one long one, which would matter in a kernel bound by memory.
#include "kernels/escape/pass.h"

namespace warpbrot::kernels {

static_assert(info(Kernel::tiled).block.width == 8 && info(Kernel::divergent).block.width == 32);

cudaError_t launch_tiled(const Pass& pass) {
  // The whole difference is in pass.block, which comes from the kernel table.
  return launch_divergent(pass);
}

}  // namespace warpbrot::kernels
