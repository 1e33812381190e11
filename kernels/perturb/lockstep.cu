// `fast`'s later passes, where pixels hardly skip. The lanes first line up at one index of the reference.
// Then, for as long as none has credit for skips or needs attention, the warp steps in a loop that does
// nothing else.
//
// Wins: in dense places. A load of one address is one request to the cache, where 32 scattered ones are 32.
// And the last few warps of a picture are bound by latency, most of which is a turn's tests and branches.
// Loses: where lanes skip often, the votes and the registers buy nothing.
#include <climits>

#include "kernels/perturb/turn.cuh"
#include "kernels/perturb/work.cuh"

namespace warpbrot::kernels {

// For the whole warp, whose `running` lanes have just taken a whole block. Returns how many more it took.
template <typename Maths, typename Probe>
__device__ __forceinline__ int run_of_blocks(const Maths& maths, DeepPixel<Maths>& pixel, unsigned running,
                                             int most, Probe& probe) {
  // A lane that has finished follows another, so that the loop needs no mask.
  const int of_another = __shfl_sync(whole_warp, pixel.m, __ffs(running) - 1);
  const int first = pixel.running ? pixel.m : of_another;
  // Without credit, it need not look for a skip before the next index at which long ones start.
  const int before_long_skips = ((first - 1) | ((block_steps << long_skip_level) - 1)) + 2 - block_steps;
  const int last = pixel.running ? smaller(smaller(pixel.last_m - block_steps - 1, before_long_skips),
                                           first + (most - 1) * block_steps)
                                 : INT_MAX;
  if (__any_sync(whole_warp, pixel.running && (!Maths::has_blas(first) || first > last ||
                                               pixel.has_credit() || pixel.best_skip(maths))))
    return 0;

  auto before = pixel.offset;
  auto at = pixel.offset;
  auto reference = pixel.reference;
  auto z = pixel.z;
  int m = first;
  bool is_doubtful = false;
  bool stops = false;
  // With a single way out, the compiler issues all of a block's loads before its arithmetic.
#pragma unroll 1
  do {
    probe.stays(pixel.running);
    probe.rejoin();
    before = at;
    m += block_steps;
    int room = 0;
#pragma unroll
    for (int i = 0; i < block_steps; ++i) {
      at = maths.stepped(at, pixel.dc, reference, z);
      reference = maths.reference(m - block_steps + i + 1);
      z = reference + at.dz;
      room = smaller(room, finite_size_key(z) - finite_size_key(at.dz));
    }
    is_doubtful = maths.has_cancelled(room, 0) | maths.may_have_escaped(size_key(z));
    stops = is_doubtful | (m > last);
  } while (!__any_sync(whole_warp, stops & pixel.running));

  if (pixel.running) {
    pixel.offset = is_doubtful ? before : at;
    const int end = is_doubtful ? m - block_steps : m;
    pixel.moves += end - first - 1;
    pixel.arrive(maths, end);
  }
  return (m - first) / block_steps;
}

// In floatexp, the arithmetic outweighs the tests.
template <typename W>
constexpr bool takes_runs = std::is_same_v<typename W::Maths::Number, Complex<double>>;

constexpr int lockstep_threads = 128;

// Every lane takes as many turns, so those that have lined up end the pass together.
template <typename W>
__global__ void __launch_bounds__(lockstep_threads, takes_runs<W> ? 4 : 6)
    deep_lockstep(const W work, int turns) {
  typename W::Pixel pixel;
  const bool has_pixel = work.take(pixel);
  pixel.running = has_pixel && pixel.running;
  typename W::Probe probe(work.tally, true);

  const auto& maths = work.maths;
  while (probe.stays(work.goes_on(pixel) && pixel.m % Ordering::bucket_steps != 1)) take_turn(maths, pixel);
  probe.rejoin();

  // Charged by its time, so that a warp that cannot run does not keep the whole pass waiting.
  constexpr int cost_of_turn = takes_runs<W> ? 8 : 1;
  for (; turns > 0; turns -= cost_of_turn) {
    const bool is_plain = !probe.stays(pixel.running) || take_turn(maths, pixel);
    probe.rejoin();
    const unsigned running = __ballot_sync(whole_warp, pixel.running);
    if (running == 0) break;
    if constexpr (takes_runs<W>) {
      if (__all_sync(whole_warp, is_plain)) turns -= run_of_blocks(maths, pixel, running, turns, probe);
    }
  }
  if (has_pixel) work.hand_in(pixel);
}

cudaError_t launch_deep_lockstep(const Pass& pass) {
  const unsigned blocks = divide_up<unsigned>(pass.most_pixels, lockstep_threads);
  // A step in a block costs under half of what the budget allows for a move.
  const int turns = 2 * (pass.steps / block_steps);
  with_deep_work(pass, [&](const auto& work) {
    deep_lockstep<<<blocks, lockstep_threads, 0, pass.stream>>>(work, turns);
  });
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
