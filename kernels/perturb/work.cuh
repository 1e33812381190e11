// Where a perturbed kernel gets its pixels and leaves its results. A pass is bounded in moves, each of which
// is a step or a skip.
#pragma once

#include "fractal/deep_pixel.h"
#include "kernels/common/probe.cuh"
#include "kernels/escape/pass.h"

namespace warpbrot::kernels {

template <typename N, typename F, typename Tracker, typename ProbeType>
class DeepWork {
 public:
  using Maths = Perturbation<N, F, Tracker>;
  using Probe = ProbeType;

  struct Pixel : DeepPixel<Maths> {
    int column;
    int row;
    unsigned first_move;
    unsigned first_step;

    [[nodiscard]] __device__ unsigned steps() const {
      return static_cast<unsigned>(this->rebase.steps) + this->m;
    }
  };

  Maths maths;
  StepTally* tally;

  explicit DeepWork(const Pass& pass)
      : maths(pass.grid, pass.patch, std::get<TableSpans<N>>(pass.tables), pass.method.shortcuts),
        tally(pass.tally),
        moves_(pass.steps),
        counts_moves_(pass.method.counts_moves),
        field_(pass.field),
        counters_(pass.counters),
        queue_(static_cast<DeepSurvivor<N, Tracker>*>(pass.queue)),
        queue_length_(pass.queue_length),
        next_queue_(static_cast<DeepSurvivor<N, Tracker>*>(pass.next_queue)),
        order_(pass.is_ordered ? pass.ordering.order : nullptr),
        buckets_(pass.ordering.buckets) {}

  // This thread's pixel. False for a thread beyond the edge.
  __device__ bool take(Pixel& pixel) const {
    if (queue_length_ != nullptr) {
      const unsigned index = blockIdx.x * blockDim.x * blockDim.y + thread_in_block();
      if (index >= *queue_length_) return false;
      const DeepSurvivor<N, Tracker>& survivor = queue_[order_ != nullptr ? order_[index] : index];
      pixel.offset = survivor.offset;
      pixel.rebase = survivor.rebase;
      pixel.m = survivor.m;
      pixel.moves = survivor.moves;
      pixel.column = survivor.column;
      pixel.row = survivor.row;
      pixel.resume(maths, maths.point(pixel.column, pixel.row));
    } else {
      pixel.column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
      pixel.row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
      if (pixel.column >= maths.points.patch.width || pixel.row >= maths.points.patch.height) return false;
      pixel.begin(maths, pixel.column, pixel.row);
    }
    pixel.first_move = pixel.moves;
    pixel.first_step = pixel.steps();
    return true;
  }

  [[nodiscard]] __device__ bool goes_on(const Pixel& pixel) const {
    return pixel.running && pixel.moves - pixel.first_move < moves_;
  }

  __device__ void hand_in(const Pixel& pixel) const {
    if (pixel.running) {
      const unsigned place = atomicAdd(&counters_->survivors, 1);
      if (pixel.steps() - pixel.first_step < 2 * (pixel.moves - pixel.first_move))
        atomicAdd(&counters_->steppers, 1);
      // Pixels with credit are kept apart, as one of them holds a warp back from its fastest loop.
      const unsigned stretch = divide_up<unsigned>(pixel.m - 1, Ordering::bucket_steps);
      const unsigned apart = pixel.has_credit() ? Ordering::bucket_count / 2 : 0;
      buckets_[place] = static_cast<std::uint16_t>((stretch + apart) % Ordering::bucket_count);
      next_queue_[place] = {pixel.offset,
                            pixel.rebase,
                            pixel.m,
                            pixel.moves,
                            static_cast<std::uint16_t>(pixel.column),
                            static_cast<std::uint16_t>(pixel.row)};
    } else {
      maths.write(field_, pixel.row * static_cast<unsigned>(field_.pitch) + pixel.column, pixel.z,
                  pixel.offset.tracked(), counts_moves_ ? pixel.moves : pixel.rebase.steps);
    }
  }

 private:
  unsigned moves_;
  bool counts_moves_;
  FieldSpan field_;
  PassCounters* counters_;
  const DeepSurvivor<N, Tracker>* queue_;
  const unsigned* queue_length_;
  DeepSurvivor<N, Tracker>* next_queue_;
  const unsigned* order_;
  std::uint16_t* buckets_;
};

template <typename F = Mandelbrot, typename Start>
void with_deep_work(const Pass& pass, Start start) {
  with_deep_type(pass.method.precision, [&]<typename N>(N /*zero*/) {
    with_tracker<F>(pass.field.channels(), [&]<typename Tracker>(Tracker) {
      if (pass.tally != nullptr) return start(DeepWork<N, F, Untracked, BallotProbe>(pass));
      start(DeepWork<N, F, Tracker, NoProbe>(pass));
    });
  });
}

}  // namespace warpbrot::kernels
