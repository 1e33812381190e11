// A lane that is done takes a new element. A warp claims 32 at a time from one counter.
template <typename Value>
__global__ void refilling(Value* out, unsigned n, unsigned* counter) {
  const unsigned all = ~0U, lane = threadIdx.x % 32;
  unsigned next = 0, left = 0;  // the elements that this warp has claimed and not begun
  const auto draw = [&](unsigned wanting) {
    const unsigned rank = __popc(wanting & ((1U << lane) - 1)), wanted = __popc(wanting);
    unsigned drawn = next + rank;
    if (wanted > left) {
      const unsigned first = __shfl_sync(all, lane == 0 ? atomicAdd(counter, 32) : 0, 0);
      if (rank >= left) drawn = first + rank - left;
      next = first - left;
      left += 32;
    }
    next += wanted;
    left -= wanted;
    return drawn;
  };

  unsigned i = draw(all);
  auto state = start(i < n ? i : 0);
  while (__any_sync(all, i < n)) {
    for (int trip = 0; trip < 16 && i < n && !done(state); ++trip) state = step(state);
    const bool finished = i < n && done(state);
    const unsigned wanting = __ballot_sync(all, finished);
    if (wanting == 0) continue;
    const unsigned drawn = draw(wanting);
    if (finished) {
      out[i] = result(state);
      i = drawn;
      if (i < n) state = start(i);
    }
  }
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  int device = 0, multiprocessors = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  unsigned* counter = nullptr;
  cudaMalloc(&counter, sizeof(unsigned));
  cudaMemset(counter, 0, sizeof(unsigned));
  refilling<<<4 * multiprocessors, 256>>>(out, n, counter);
  cudaFree(counter);
}
