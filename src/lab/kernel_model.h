// The warp model applied to each Mandelbrot kernel's own loops.
#pragma once

#include "core/engine.h"
#include "lab/warp_model.h"

namespace warpbrot::lab {

// `field` holds the counts of the whole grid. With shortcuts, the model leaves out cycle detection, which
// counts cannot reveal: only the two main bulbs are free.
WarpSlots predict_kernel(const Method& method, BlockShape block, const Grid& grid, const Field& field,
                         int multiprocessors);

}  // namespace warpbrot::lab
