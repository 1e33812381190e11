// Cheap looks at a view before rendering it, from a sparse sample of its pixels.
#pragma once

#include "cpu/cpu_engine.h"
#include "deep/grid_maker.h"
#include "model/engine.h"
#include "model/view.h"

namespace warpbrot {

// An iteration limit past which hardly any more of the view escapes. It depends on the view alone,
// not on the engine, so the same command always draws the same picture.
std::uint64_t automatic_iterations(View view, const Method& method, Engine& engine, Progress& progress);

// Seconds for one sample in every pixel, from a trial of at most a few hundredths of a second.
double estimate_cpu_seconds(const View& view, const GridMaker& grid_maker, const Method& method,
                            Channels channels, cpu::CpuEngine& engine);

}  // namespace warpbrot
