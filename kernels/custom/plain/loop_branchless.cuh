// Every lane takes `longest_loop` steps, and a select freezes those that are done.
template <typename Value>
__global__ void branchless(Value* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  auto state = start(i);
  for (unsigned trip = 0; trip != longest_loop; ++trip) {
    const auto next = step(state);
    state = done(state) ? state : next;
  }
  out[i] = result(state);
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  branchless<<<(n + 255) / 256, 256>>>(out, n);
}
