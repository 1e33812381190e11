// Persistent warps: a lane that finishes parks its pixel and takes another, instead of waiting.
// A second kernel repeats each parked pixel's last stretch step by step, for the exact count.
//
// Wins: where neighbours' counts differ wildly, since lanes stay busy whatever the pattern.
// Loses: the whole warp pauses whenever one lane changes pixel, so short orbits are costly. Once the
// pixels run out, each warp is left with a few long orbits and mostly idle lanes.
#include "kernels/common/tickets.cuh"
#include "kernels/escape/loops.cuh"

namespace warpbrot::kernels {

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
    const bool room = busy && pixel.n + deferred_steps <= work.steps;
    const bool goes_on = probe.stays(room, deferred_steps) && try_stretch(work, pixel);
    probe.rejoin();
    wants_pixel = busy && !goes_on;
    if (wants_pixel) work.park(ticket, pixel);
  } while (__any_sync(whole_warp, busy));
}

template <typename W>
__global__ void refill_replay(const W work) {
  const auto index = static_cast<unsigned>(global_thread());
  const bool has_pixel = index < work.pixel_count();
  typename W::Probe probe(work.tally, has_pixel);
  if (!has_pixel) return;

  typename W::Pixel pixel = work.queued(index);
  step_and_test(work, pixel, probe, work.steps);
  work.hand_in(pixel);
}

cudaError_t launch_refill(const Pass& pass) {
  // Whole warps only, whatever shape was asked for: all 32 lanes vote.
  constexpr unsigned threads = info(Kernel::refill).block.threads();
  const Geometry each = thread_each(pass.most_pixels, threads);
  const unsigned resident_blocks =
      pass.multiprocessors * refill_warps_per_multiprocessor * warp_size / threads;
  const Geometry persistent{dim3(std::min(each.blocks.x, resident_blocks)), each.threads};
  return with_work(pass, [&]<typename W>(const W& work) {
    const cudaError_t error = launch(refill<W>, persistent, pass.stream, work);
    return error != cudaSuccess ? error : launch(refill_replay<W>, each, pass.stream, work);
  });
}

}  // namespace warpbrot::kernels
