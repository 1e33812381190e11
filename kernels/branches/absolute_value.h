// The launcher of the lesson on the Burning Ship's absolute value. It neither allocates nor waits.
#pragma once

#include <cuda_runtime_api.h>

#include "fractal/grid.h"
#include "kernels/common/step_tally.h"

namespace warpbrot::kernels {

enum class AbsoluteValue { branch, short_if, select };

// Fills `counts`, in device memory, for a whole picture of the ship of power 2. Its limit must be small
// enough for one launch. With a tally, the instrumented build runs.
cudaError_t launch_absolute_value(AbsoluteValue form, const PatchGrid<double>& points, std::uint64_t* counts,
                                  StepTally* tally, cudaStream_t stream);

}  // namespace warpbrot::kernels
