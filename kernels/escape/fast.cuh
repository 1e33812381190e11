// `unrolled` in passes. Each pass packs its unfinished pixels into a queue, so the next starts with full
// warps, dealt evenly over the GPU. On top of that come a cheaper step (fast_step.cuh) and shortcuts
// that prove a pixel interior.
//
// Wins: nearly everywhere, and most where long orbits are scattered among short ones.
// Loses: each pass costs a few microseconds, which shows on thumbnails.
#pragma once

#include "kernels/escape/fast_step.cuh"
#include "kernels/escape/work.cuh"

// With registers to spare, ptxas copies y to a new pair before doubling it, which costs a tenth of
// the speed. A tight budget makes it work in place.
#if CUDART_VERSION >= 12040
#define WARPBROT_MOST_REGISTERS(count) __maxnreg__((count))
#else
#define WARPBROT_MOST_REGISTERS(count)
#endif

namespace warpbrot::kernels {

// Tells when z repeats exactly, which makes the orbit a cycle for ever. The value to compare with is
// renewed after 1, 2, 4, ... stretches, so a cycle of any length is met (Brent's method).
template <typename T>
class CycleWatch {
 public:
  __device__ explicit CycleWatch(Complex<T> earlier) : landmark_(earlier) {}

  __device__ bool repeats(Complex<T> z) {
    const bool same = identical(z, landmark_);
    if ((stretches_ & (stretches_ + 1)) == 0) landmark_ = z;
    ++stretches_;
    return same;
  }

 private:
  Complex<T> landmark_;
  int stretches_ = 0;
};

// The textbook loop.
template <typename W>
__device__ void step_and_test(const W& work, typename W::Pixel& pixel, typename W::Probe& probe, int until) {
  while (probe.stays(pixel.n < until && work.inside(pixel.orbit))) {
    pixel.orbit = stepped<typename W::Map>(work.points, pixel.orbit, pixel.c);
    ++pixel.n;
  }
  probe.rejoin();
}

enum class Outcome { running, near_end, interior, left_early };

// Untested stretches, until the pixel nears its escape or the end of the pass. A warp with fewer than
// `fewest_lanes` still running leaves early, since its pixels are better off in the queue.
template <int Steps, bool Shortcuts, typename W>
__device__ Outcome run_stretches(const W& work, typename W::Pixel& pixel, typename W::Probe& probe,
                                 Outcome outcome, int fewest_lanes) {
  using T = typename W::Number;
  CycleWatch<T> watch(W::Map::is_classic ? Complex<T>{} : pixel.orbit.z);
  const int last_start = work.steps - Steps;
  while (probe.stays(outcome == Outcome::running && pixel.n <= last_start, Steps)) {
    const auto next = fast_steps<Steps, typename W::Map>(work.points, pixel.orbit, pixel.c);
    const bool kept = within(next.z, work.points.safe_squared_radius);
    pixel.orbit = kept ? next : pixel.orbit;
    pixel.n += kept ? Steps : 0;
    if (__popc(__activemask()) < fewest_lanes) outcome = Outcome::left_early;
    if (Shortcuts && watch.repeats(next.z)) outcome = Outcome::interior;
    if (!kept) outcome = Outcome::near_end;
  }
  probe.rejoin();
  return outcome;
}

template <typename W>
__device__ void finish(const W& work, typename W::Pixel& pixel, typename W::Probe& probe, Outcome outcome) {
  const bool stopped = outcome == Outcome::interior || outcome == Outcome::left_early;
  step_and_test(work, pixel, probe, stopped ? pixel.n : work.steps);
  if (outcome == Outcome::interior) {
    work.record(pixel, work.points.limit);
  } else {
    work.hand_in(pixel);
  }
}

template <bool Shortcuts, typename W>
constexpr int first_registers =
    !Shortcuts && std::is_same_v<W, Work<double, Mandelbrot, Untracked, NoProbe>> ? 26 : 64;

template <bool Shortcuts, typename W>
__global__ void WARPBROT_MOST_REGISTERS((first_registers<Shortcuts, W>))
    fast_first(const W work, int opening_steps, int fewest_lanes) {
  typename W::Pixel pixel;
  const bool has_pixel =
      work.take(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, pixel);
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  const bool is_interior = Shortcuts && W::Map::is_classic && Mandelbrot::is_plainly_interior(pixel.c);
  Outcome outcome = is_interior ? Outcome::interior : Outcome::running;
  step_and_test(work, pixel, probe, outcome == Outcome::running ? opening_steps : 0);
  if (!work.inside(pixel.orbit)) outcome = Outcome::near_end;
  finish(work, pixel, probe,
         run_stretches<deferred_steps, Shortcuts>(work, pixel, probe, outcome, fewest_lanes));
}

constexpr int later_block_threads = 1024;

// One large block on each multiprocessor, with the queue dealt to them a warp at a time, like cards.
// Left to the hardware, which places blocks before it knows which have work, some multiprocessors get
// a quarter more than their share.
template <bool Shortcuts, typename W>
__global__ void __launch_bounds__(later_block_threads) fast_later(const W work) {
  constexpr int steps = fast_later_steps(Shortcuts);
  const unsigned pixels = work.pixel_count();
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned warp = threadIdx.x / warp_size * gridDim.x + blockIdx.x;
  for (unsigned first = warp * warp_size; first < pixels; first += gridDim.x * blockDim.x) {
    const bool has_pixel = first + lane < pixels;
    typename W::Probe probe(work.tally, has_pixel);
    if (!has_pixel) return;
    typename W::Pixel pixel = work.queued(first + lane);
    finish(work, pixel, probe, run_stretches<steps, Shortcuts>(work, pixel, probe, Outcome::running, 0));
  }
}

template <bool Shortcuts, typename W>
void launch_fast_pass(const Pass& pass, const W& work) {
  if (pass.queue_length != nullptr) {
    fast_later<Shortcuts><<<pass.multiprocessors, later_block_threads, 0, pass.stream>>>(work);
    return;
  }
  // Steps that do not fill a stretch are taken first, and tested. The schedule leaves some in wide
  // views, where most pixels escape too soon for a deferred test to pay.
  const int opening_steps = pass.steps % deferred_steps;
  const bool only_pass = static_cast<std::uint64_t>(pass.steps) == pass.grid.limit;
  const int fewest_lanes = only_pass || opening_steps > 0 ? 0 : fast_fewest_lanes;
  const dim3 threads(pass.block.width, pass.block.height);
  const dim3 blocks(divide_up(pass.columns(), pass.block.width), divide_up(pass.rows(), pass.block.height));
  fast_first<Shortcuts><<<blocks, threads, 0, pass.stream>>>(work, opening_steps, fewest_lanes);
}

template <typename F>
cudaError_t launch_fast_for(const Pass& pass) {
  with_work<F>(pass, [&](const auto& work) {
    pass.method.shortcuts ? launch_fast_pass<true>(pass, work) : launch_fast_pass<false>(pass, work);
  });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
