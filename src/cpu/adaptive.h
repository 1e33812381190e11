// Adaptive antialiasing of one chunk of pixels. Each round's samples are packed together, so the kernels'
// vectors stay full.
#pragma once

#include <span>
#include <vector>

#include "base/tiling.h"
#include "cpu/shading.h"
#include "fractal/adaptive.h"

namespace warpbrot::cpu {

class AdaptiveChunk {
 public:
  // A thread's working memory.
  struct Tools {
    FieldSpan field;
    const SimdScratch& scratch;
    LightSum& light;
    const Milestone* milestones;
  };

  StageTimes draw(const Job& job, const Tile& tile, const Tools& tools, Progress& progress);

 private:
  // Returns the patch of `spots_` that holds them.
  Patch place_samples(const Patch& from_origin, const SamplingRound& round, std::span<const unsigned> pixels);

  std::array<PixelSum, chunk_samples> sums_;
  std::array<Spot, chunk_samples> spots_;
  LightSum means_;
  std::vector<unsigned> remaining_;
  std::vector<unsigned> going_on_;
};

}  // namespace warpbrot::cpu
