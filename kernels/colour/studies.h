// The launcher of the second walk along the orbits, which fills a field's studied channels.
#pragma once

#include <cuda_runtime_api.h>

#include "fractal/routes.h"
#include "model/engine.h"

namespace warpbrot::kernels {

// What a pixel may keep from one pass to the next.
constexpr std::size_t study_bytes = 320;

// One launch, of at most `legs` legs for each pixel. All pointers are to device memory.
struct StudyPass {
  Precision precision;
  Grid grid;
  Patch patch;
  FieldSpan field;  // with the counts, and the channels of one study
  Texture texture;
  ForAnyDeepType<TableSpans> tables;
  const Milestone* milestones;

  int legs;
  unsigned pixels;
  const void* queue;  // or null, for the whole patch
  void* next_queue;
  unsigned* survivors;  // zero before the pass
};

cudaError_t launch_study(const StudyPass& pass, cudaStream_t stream);

}  // namespace warpbrot::kernels
