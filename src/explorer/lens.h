// The divergence lens: the lab's heat map and warp model, for the view in the window.
#pragma once

#include <memory>
#include <optional>

#include "base/stopwatch.h"
#include "explorer/canvas.h"
#include "explorer/warp_sampler.h"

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
  std::optional<double> ms;  // measured, if there is a GPU, once no warp is missing
  // Below 1, the figures are estimates from this share of the warps, and a better reading will follow. The
  // other warps have no counts, and show the heat of a neighbour.
  double share_sampled = 1;
  WarpStride stride = {};

  [[nodiscard]] bool has_warp_at(int x, int y) const {
    return x / settings.warp.width % stride.across == 0 && y / settings.warp.height % stride.down == 0;
  }
};

// A deep view must be iterated again to count its moves. Where that is slow, the first readings are from
// samples of its warps.
class Lens {
 public:
  struct Engines {
    Engine& cpu;
    Engine* gpu;
    int multiprocessors;
  };

  // About how long the first reading may take, and the least time from one to the next.
  explicit Lens(double patience_ms = 600) : patience_ms_(patience_ms) {}

  [[nodiscard]] bool has_work(const View& view, const LensSettings& settings, bool has_gpu) const;
  // Does a piece of it, and returns whether there is a new reading. `canvas` must have its field. The GPU's
  // time is that of the modelled work, so shortcuts are off unless the view is deep, where the moves that
  // they save can be counted.
  bool work(const Canvas& canvas, const LensSettings& settings, const Engines& engines, Progress& progress);

  // The last one, which may be of an earlier view.
  [[nodiscard]] const std::shared_ptr<const LensReading>& reading() const { return reading_; }

 private:
  [[nodiscard]] bool has_read(const View& view, const LensSettings& settings) const;
  bool sample(const Canvas& canvas, const LensSettings& settings, const Engines& engines, Progress& progress);

  double patience_ms_;
  std::shared_ptr<const LensReading> reading_;
  std::optional<WarpSampler> sampler_;
  Stopwatch since_reading_;
};

}  // namespace warpbrot::explorer
