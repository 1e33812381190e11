// The warp model applied to each Mandelbrot kernel's own loops.
#pragma once

#include "model/engine.h"
#include "model/view.h"
#include "simt/warp_model.h"

namespace warpbrot::simt {

// The steps and skips that each pixel of a perturbed view takes. They are its work, which its count is not.
Field moves_of(const View& view, const Grid& grid, Precision precision, Engine& engine, Progress& progress,
               bool shortcuts = true);

// In a perturbed view, `field` holds the moves, and the model sees only that some lanes finish early.
// Otherwise `field` holds the counts of the whole grid. With shortcuts, the model leaves out cycle detection,
// which counts cannot reveal: only the two main bulbs are free.
WarpSlots predict_kernel(const Method& method, BlockShape block, const Grid& grid, const Field& field,
                         int multiprocessors);

// The textbook loop of the Burning Ship in 32x1 warps, with a branch on whether x and y have the same sign.
WarpSlots predict_branch_on_signs(const Grid& grid, int width, int height);

}  // namespace warpbrot::simt
