// Persistent warps: a lane that finishes parks its pixel and takes another, instead of waiting.
// A second kernel repeats each parked pixel's last stretch step by step, for the exact count.
//
// Wins: where neighbours' counts differ wildly, since lanes stay busy whatever the pattern.
// Loses: the whole warp pauses whenever one lane changes pixel, so short orbits are costly. Once the
// pixels run out, each warp is left with a few long orbits and mostly idle lanes.
#include <algorithm>

#include "kernels/common/tickets.cuh"
#include "kernels/escape/work.cuh"

namespace warpbrot::kernels {

template <typename W, typename T>
__device__ void refill_step(const W& work, typename W::Z& orbit, Complex<T> c) {
  auto& [x, y] = orbit.z;
  work.track(orbit);
  const auto next_x = fused(x, x, fused(-y, y, c.re));  // x^2 - y^2 + re c
  y = twice_product_plus(x, y, c.im);                   // 2xy + im c
  x = next_x;
}

// No thread has a pixel of its own: a ticket, drawn from one counter, is the index of the next.
template <typename W>
__global__ void refill(const W work) {
  typename W::Probe probe(work.tally, true);
  Tickets tickets(&work.counters->tickets);
  const unsigned pixels = work.pixel_count();
  typename W::Pixel pixel{};
  unsigned ticket = 0;
  bool wants_pixel = true;
  bool busy = false;

  do {
    if (const unsigned wanting = __ballot_sync(whole_warp, wants_pixel)) {
      const unsigned drawn = tickets.draw(wanting);
      if (wants_pixel) {
        ticket = drawn;
        busy = ticket < pixels;
        if (busy) pixel = work.numbered(ticket);
      }
    }

    // One untested stretch, as in unrolled.cu.
    bool goes_on = false;
    if (probe.stays(busy && pixel.n + deferred_steps <= work.steps, deferred_steps)) {
      auto trial = pixel.orbit;
#pragma unroll
      for (int i = 0; i < deferred_steps; ++i) refill_step(work, trial, pixel.c);
      goes_on = within(trial.z, work.points.safe_squared_radius);
      if (goes_on) {
        pixel.orbit = trial;
        pixel.n += deferred_steps;
      }
    }
    probe.rejoin();

    wants_pixel = busy && !goes_on;
    if (wants_pixel) work.park(ticket, pixel);
  } while (__any_sync(whole_warp, busy));
}

template <typename W>
__global__ void refill_replay(const W work) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const bool has_pixel = index < work.pixel_count();
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  typename W::Pixel pixel = work.queued(index);
  while (probe.stays(pixel.n < work.steps && within(pixel.orbit.z, work.points.squared_radius))) {
    refill_step(work, pixel.orbit, pixel.c);
    ++pixel.n;
  }
  work.hand_in(pixel);
}

cudaError_t launch_refill(const Pass& pass) {
  // Whole warps only, whatever shape was asked for: all 32 lanes vote.
  constexpr unsigned threads = info(Kernel::refill).block.threads();
  const unsigned blocks = divide_up(pass.most_pixels, threads);
  const unsigned resident_blocks =
      pass.multiprocessors * refill_warps_per_multiprocessor * warp_size / threads;
  with_work(pass, [&](const auto& work) {
    refill<<<std::min(blocks, resident_blocks), threads, 0, pass.stream>>>(work);
    refill_replay<<<blocks, threads, 0, pass.stream>>>(work);
  });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
