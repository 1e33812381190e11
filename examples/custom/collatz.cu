// A loop whose length depends on the data: how many steps take n to 1?
// Neighbouring numbers need wildly different counts, so most lanes of a warp wait.
struct State {
  unsigned long long value;
  unsigned long long peak;
};

__device__ State start(unsigned i) {
  return {i + 1ULL, i + 1ULL};
}

__device__ State step(State state) {
  const unsigned long long next = state.value % 2 == 0 ? state.value / 2 : 3 * state.value + 1;
  return {next, next > state.peak ? next : state.peak};
}

__device__ bool done(State state) {
  return state.value == 1;
}

// Optional. Every form must give the same result, and it keeps the compiler from dropping work.
__device__ unsigned long long result(State state) {
  return state.peak;
}
