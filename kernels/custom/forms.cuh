// The forms that `profile custom` builds around a user's functions. NVRTC compiles this after the user's
// file, with WARPBROT_LOOP set to 1 for a loop and 0 for a branch.
#pragma once

#include "kernels/common/probe.cuh"
#include "kernels/common/tickets.cuh"
#include "workloads/custom_job.h"

namespace warpbrot::kernels {

#if WARPBROT_LOOP

template <typename State>
__device__ CustomResult ending(State state, unsigned steps) {
  return {bits_of(::result(state)), steps, ::done(state) ? 0U : 1U};
}

// Wins when neighbours take about as many steps. Loses as a warp waits for its slowest lane.
template <typename Probe>
__device__ void divergent(const CustomJob& job) {
  const unsigned i = global_thread();
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;
  auto state = ::start(i);
  unsigned steps = 0;
  for (; probe.stays(steps < job.steps && !::done(state)); ++steps) state = ::step(state);
  job.results[i] = ending(state, steps);
}

// Wins only if every element takes nearly the longest count. Loses by the ratio of longest to mean.
template <typename Probe>
__device__ void branchless(const CustomJob& job) {
  const unsigned i = global_thread();
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;
  auto state = ::start(i);
  unsigned steps = 0;
  for (unsigned trip = 0; probe.stays(trip < job.steps); ++trip) {
    const bool finished = ::done(state);
    const auto next = ::step(state);
    state = finished ? state : next;
    steps += finished ? 0 : 1;
  }
  job.results[i] = ending(state, steps);
}

// A finished lane takes a new element. Wins when counts vary widely and loops are long. Loses when they
// are short, since the whole warp pauses for each change.
template <typename Probe>
__device__ void remedy(const CustomJob& job) {
  Probe probe(job.tally, true);
  Tickets tickets(job.counter);
  unsigned i = tickets.draw(whole_warp);
  auto state = ::start(i < job.count ? i : 0);
  unsigned steps = 0;
  while (__any_sync(whole_warp, i < job.count)) {
    for (int trip = 0; probe.stays(trip < custom_refill_steps && i < job.count && !::done(state));
         ++trip, ++steps) {
      state = ::step(state);
    }
    probe.rejoin();
    const bool finished = i < job.count && (::done(state) || steps >= job.steps);
    const unsigned wanting = __ballot_sync(whole_warp, finished);
    if (wanting == 0) continue;
    const unsigned drawn = tickets.draw(wanting);
    if (finished) {
      job.results[i] = ending(state, steps);
      i = drawn;
      steps = 0;
      if (i < job.count) state = ::start(i);
    }
  }
}

#else

template <typename Probe>
__device__ void branch(const CustomJob& job, unsigned i, bool holds) {
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;
  decltype(holds ? ::if_true(i) : ::if_false(i)) value{};
  if (probe.stays(holds)) value = ::if_true(i);
  probe.rejoin();
  if (probe.stays(!holds)) value = ::if_false(i);
  job.results[i] = {bits_of(value), holds, 0};
}

// Wins when neighbours agree or the sides are short. Loses when a warp has to run both.
template <typename Probe>
__device__ void divergent(const CustomJob& job) {
  const unsigned i = global_thread();
  branch<Probe>(job, i, i < job.count && ::condition(i));
}

// Wins when the sides are tiny or share most of their work. Loses otherwise: it always runs both.
template <typename Probe>
__device__ void branchless(const CustomJob& job) {
  const unsigned i = global_thread();
  Probe probe(job.tally, i < job.count);
  if (i >= job.count) return;
  using Value = decltype(i != 0 ? ::if_true(i) : ::if_false(i));
  probe.stays(true, 2);
  const bool holds = ::condition(i);
  // The empty asm stops the compiler from moving each side back behind a branch.
  unsigned long long yes = bits_of<Value>(::if_true(i));
  unsigned long long no = bits_of<Value>(::if_false(i));
  asm volatile("" : "+l"(yes), "+l"(no));
  job.results[i] = {holds ? yes : no, holds, 0};
}

// Each block sorts its own elements by side, which leaves it one mixed warp at most. Wins on long sides.
// Loses on short ones, to the cost of the sorting and its two barriers.
template <typename Probe>
__device__ void remedy(const CustomJob& job) {
  __shared__ unsigned sorted[custom_block_threads];
  __shared__ unsigned taken[2];
  if (threadIdx.x < 2) taken[threadIdx.x] = 0;
  __syncthreads();
  const unsigned i = global_thread();
  if (i < job.count && ::condition(i)) {
    sorted[atomicAdd(&taken[0], 1)] = i;
  } else {
    sorted[custom_block_threads - 1 - atomicAdd(&taken[1], 1)] = i;
  }
  __syncthreads();
  branch<Probe>(job, sorted[threadIdx.x], threadIdx.x < taken[0]);
}

#endif

}  // namespace warpbrot::kernels

#define WARPBROT_ENTRY(form, entry, probe)                          \
  extern "C" __global__ void entry(const warpbrot::CustomJob job) { \
    warpbrot::kernels::form<warpbrot::kernels::probe>(job);         \
  }
WARPBROT_ENTRY(divergent, warpbrot_divergent, NoProbe)
WARPBROT_ENTRY(branchless, warpbrot_branchless, NoProbe)
WARPBROT_ENTRY(remedy, warpbrot_remedy, NoProbe)
WARPBROT_ENTRY(divergent, warpbrot_divergent_instrumented, BallotProbe)
WARPBROT_ENTRY(branchless, warpbrot_branchless_instrumented, BallotProbe)
WARPBROT_ENTRY(remedy, warpbrot_remedy_instrumented, BallotProbe)
