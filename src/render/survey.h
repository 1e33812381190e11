// Cheap looks at a view before rendering it, from a sparse sample of its pixels.
#pragma once

#include <optional>

#include "cpu/cpu_engine.h"
#include "deep/grid_maker.h"
#include "model/engine.h"
#include "model/view.h"

namespace warpbrot {

struct AutomaticLimit {
  std::uint64_t iterations;
  std::optional<std::uint64_t> gave_up_at;  // if nothing escaped within so many, and more might have helped
  bool has_escapes = false;
};

// An iteration limit past which hardly any more of the view escapes. It depends on the view alone,
// not on the engine, so the same command always draws the same picture.
AutomaticLimit automatic_iterations(View view, const Method& method, Engine& engine, GridMaker grid_maker,
                                    Progress& progress);

// Seconds for one sample in every pixel, from a trial of at most a few hundredths of a second.
double estimate_cpu_seconds(const View& view, const GridMaker& grid_maker, const Method& method,
                            Channels channels, cpu::CpuEngine& engine);

}  // namespace warpbrot
