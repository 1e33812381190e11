// Launchers for the Mandelbrot kernels. They neither allocate nor wait.
//
// A launch is one pass: it takes pixels, runs each for at most `steps` steps, writes the finished ones
// to the field and appends the rest to a queue for the next pass. That keeps launches short whatever
// the iteration limit.
#pragma once

#include <cuda_runtime_api.h>

#include "base/tiling.h"
#include "fractal/orbit.h"
#include "fractal/perturbation.h"
#include "kernels/common/step_tally.h"
#include "model/engine.h"

namespace warpbrot::kernels {

// Queues hold a pixel's column and row in 16 bits each.
constexpr int max_patch_side = 32768;

// What a queue holds for each unfinished pixel.
template <typename T, typename Tracker>
struct Survivor {
  Orbit<T, Tracker> orbit;
  std::uint16_t column;
  std::uint16_t row;
  int steps;  // beyond, or short of, the count at which the pass that reads it starts
};

// The same for a perturbed view.
template <typename N, typename Tracker>
struct DeepSurvivor {
  Offset<N, Tracker> offset;
  RebaseState<N> rebase;
  int m;
  unsigned moves;
  std::uint16_t column;
  std::uint16_t row;
};

// In device memory, and zero before the pass.
struct PassCounters {
  unsigned survivors;
  unsigned tickets;
  unsigned steppers;  // survivors of a perturbed view that gained little from skips in this pass
};

// For a perturbed view's survivors. All of it is in device memory.
struct Ordering {
  // A bucket takes the pixels that are within so many steps of one index. Past the last, they wrap round.
  static constexpr unsigned bucket_steps = 512;
  static constexpr unsigned bucket_count = 1 << 14;

  std::uint16_t* buckets = nullptr;  // for each survivor, from the pass
  unsigned* bucket_sizes = nullptr;  // and one more; all zero before launch_ordering()
  unsigned* order = nullptr;         // places in the queue, from launch_ordering()
};

struct Pass {
  Method method;
  BlockShape block;
  Grid grid;
  Patch patch;
  FieldSpan field;  // in device memory

  std::uint64_t steps_done;  // by every pixel of this pass, in earlier passes
  int steps;

  // Pixels come from the whole patch if `queue_length` is null, else from `queue`. Both queues have
  // room for the whole patch, and a kernel may overwrite `queue`.
  void* queue;
  const unsigned* queue_length;
  unsigned most_pixels;  // the host's upper bound on how many there are
  void* next_queue;
  PassCounters* counters;

  int multiprocessors;
  StepTally* tally;  // if set, the instrumented build runs; counts only
  cudaStream_t stream;
  ForAnyDeepType<TableSpans> tables = {};  // in device memory, for a perturbed view
  Ordering ordering = {};
  bool is_ordered = false;  // whether `ordering.order` says how to read the queue

  // The rectangle that a launch with one thread for each pixel must cover. A queue is one row of blocks.
  [[nodiscard]] int columns() const {
    return queue_length != nullptr ? divide_up(static_cast<int>(most_pixels), block.height) : patch.width;
  }
  [[nodiscard]] int rows() const { return queue_length != nullptr ? block.height : patch.height; }
};

cudaError_t launch_divergent(const Pass& pass);
cudaError_t launch_branchless(const Pass& pass);
cudaError_t launch_tiled(const Pass& pass);
cudaError_t launch_unrolled(const Pass& pass);
cudaError_t launch_refill(const Pass& pass);
cudaError_t launch_fast(const Pass& pass);

// For perturbed views, where `steps` bounds the moves.
cudaError_t launch_deep_divergent(const Pass& pass);
cudaError_t launch_deep_fast(const Pass& pass);
cudaError_t launch_deep_lockstep(const Pass& pass);  // of a queue
cudaError_t launch_ordering(const Ordering& work, unsigned survivors, cudaStream_t stream);

// For every formula but the classic one.
cudaError_t launch_divergent_formula(const Pass& pass);
cudaError_t launch_fast_formula(const Pass& pass);
cudaError_t launch_deep_formula(const Pass& pass);

// CUDA would load their code at the first launch, which takes longer than many a deep picture.
cudaError_t load_deep_kernels(Precision precision);

// Of the kernel that the pass would launch. The lab sweeps the blocks of these.
cudaError_t describe_divergent(const Pass& pass, cudaFuncAttributes& attributes);
cudaError_t describe_deep_divergent(const Pass& pass, cudaFuncAttributes& attributes);
cudaError_t describe_divergent_formula(const Pass& pass, cudaFuncAttributes& attributes);
cudaError_t describe_deep_formula(const Pass& pass, cudaFuncAttributes& attributes);

}  // namespace warpbrot::kernels
