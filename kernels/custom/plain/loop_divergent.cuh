// The loop as written: thread i takes element i.
template <typename Value>
__global__ void divergent(Value* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  auto state = start(i);
  while (!done(state)) state = step(state);
  out[i] = result(state);
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  divergent<<<(n + 255) / 256, 256>>>(out, n);
}
