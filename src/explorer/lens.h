// The divergence lens: the lab's heat map and warp model, for the view in the window.
#pragma once

#include <optional>

#include "explorer/canvas.h"
#include "simt/warp_model.h"

namespace warpbrot::explorer {

struct LensSettings {
  Kernel kernel = Kernel::divergent;
  BlockShape warp{32, 1};

  bool operator==(const LensSettings&) const = default;
};

struct LensReading {
  Recipe recipe;
  LensSettings settings;
  Image picture;
  Field counts;  // at depth, each pixel's steps and skips
  std::uint64_t most_steps;
  simt::WarpSlots slots;     // the model of the chosen kernel
  std::optional<double> ms;  // measured, if there is a GPU
};

// `canvas` must be sharp. The time is that of the modelled work, so shortcuts are off unless the view is
// deep, where the moves that they save can be counted.
LensReading read_lens(const Canvas& canvas, const LensSettings& settings, Engine& cpu, Engine* gpu,
                      int multiprocessors, Progress& progress);

}  // namespace warpbrot::explorer
