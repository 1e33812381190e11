// Where a Mandelbrot kernel gets its pixels and leaves its results. A kernel can be read without this file:
//
//   take(column, row, pixel)   gives the pixel's c, and its first z or where an earlier pass left it
//   track(orbit)               steps what the colouring needs beside z; for plain counts it is no code
//   hand_in(pixel)             stores the count, or queues the pixel for the next pass
#pragma once

#include "fractal/orbit.h"
#include "kernels/common/probe.cuh"
#include "kernels/escape/pass.h"

namespace warpbrot::kernels {

template <typename T, typename F, typename Tracker, typename ProbeType>
class Work {
 public:
  using Map = F;
  using Number = T;
  using Z = Orbit<T, Tracker>;
  using Probe = ProbeType;

  struct Pixel {
    Z orbit;
    Complex<T> c;
    int column;
    int row;
    int n;  // steps taken in this pass; negative while it makes up for the last one
  };

  PatchGrid<T> points;
  std::uint64_t steps_done;
  int steps;
  StepTally* tally;
  PassCounters* counters;

  explicit Work(const Pass& pass)
      : points(pass.grid, pass.patch),
        steps_done(pass.steps_done),
        steps(pass.steps),
        tally(pass.tally),
        counters(pass.counters),
        field_(pass.field),
        queue_(static_cast<Survivor<T, Tracker>*>(pass.queue)),
        queue_length_(pass.queue_length),
        next_queue_(static_cast<Survivor<T, Tracker>*>(pass.next_queue)) {}

  [[nodiscard]] __device__ bool from_queue() const { return queue_length_ != nullptr; }

  [[nodiscard]] __device__ unsigned pixel_count() const {
    return from_queue() ? *queue_length_ : points.patch.width * points.patch.height;
  }

  // The pixel of the thread at this place in the launch. False for one beyond the edge.
  __device__ bool take(unsigned column, unsigned row, Pixel& pixel) const {
    if (from_queue()) {
      const unsigned index = blockIdx.x * blockDim.x * blockDim.y + thread_in_block();
      if (index >= *queue_length_) return false;
      pixel = queued(index);
      return true;
    }
    pixel = fresh(column, row);
    return pixel.column < points.patch.width && pixel.row < points.patch.height;
  }

  // For kernels that choose their pixels: `index` is below pixel_count().
  [[nodiscard]] __device__ Pixel numbered(unsigned index) const {
    return from_queue() ? queued(index) : fresh(index % points.patch.width, index / points.patch.width);
  }

  [[nodiscard]] __device__ Pixel queued(unsigned index) const {
    const Survivor<T, Tracker> survivor = queue_[index];
    return {survivor.orbit, points.template c_of<F>(points.point(survivor.column, survivor.row)),
            survivor.column, survivor.row, survivor.steps};
  }

  // Leaves a pixel, part-way through this pass, where `queued` finds it.
  __device__ void park(unsigned index, const Pixel& pixel) const { queue_[index] = packed(pixel, pixel.n); }

  // Before each step of z.
  __device__ void track(Z& orbit) const {
    orbit = {orbit.z,
             tracked_step<Tracker>(F(), orbit.tracked(), orbit.z, Tracker::state_of(points.c_by_pixel))};
  }

  [[nodiscard]] __device__ bool inside(const Z& orbit) const {
    return within(orbit.z, points.squared_radius);
  }

  // A pixel that has not escaped joins the queue, and takes there any steps that it left out here.
  __device__ void hand_in(const Pixel& pixel) const {
    const std::uint64_t count = steps_done + pixel.n;
    if (count != points.limit && inside(pixel.orbit)) {
      // The compiler makes this one atomic for the warp, so neighbours stay neighbours.
      next_queue_[atomicAdd(&counters->survivors, 1)] = packed(pixel, pixel.n - steps);
    } else {
      record(pixel, count);
    }
  }

  __device__ void record(const Pixel& pixel, std::uint64_t count) const {
    warpbrot::record<F>(field_, pixel.row * static_cast<unsigned>(field_.pitch) + pixel.column, points,
                        pixel.orbit, count);
  }

 private:
  [[nodiscard]] __device__ Pixel fresh(unsigned x, unsigned y) const {
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    const Complex<T> point = points.point(column, row);
    return {first_orbit<F, Tracker>(points, point), points.template c_of<F>(point), column, row, 0};
  }

  __device__ static Survivor<T, Tracker> packed(const Pixel& pixel, int steps_taken) {
    return {pixel.orbit, static_cast<std::uint16_t>(pixel.column), static_cast<std::uint16_t>(pixel.row),
            steps_taken};
  }

  FieldSpan field_;
  Survivor<T, Tracker>* queue_;
  const unsigned* queue_length_;
  Survivor<T, Tracker>* next_queue_;
};

// Calls `start` with the Work that suits the pass: its number type, its tracker and its probe. The kernels
// that write out z^2 + c leave F as it is.
template <typename F = Mandelbrot, typename Start>
void with_work(const Pass& pass, Start start) {
  with_number_type(pass.method.precision, [&]<typename T>(T /*zero*/) {
    if (pass.tally != nullptr) return start(Work<T, F, Untracked, BallotProbe>(pass));
    with_tracker<F>(pass.field.channels(), [&]<typename Tracker>(Tracker /*tracker*/) {
      start(Work<T, F, Tracker, NoProbe>(pass));
    });
  });
}

}  // namespace warpbrot::kernels
