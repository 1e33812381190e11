// The branch as written: thread i takes element i.
template <typename Value>
__global__ void divergent(Value* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = condition(i) ? if_true(i) : if_false(i);
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  divergent<<<(n + 255) / 256, 256>>>(out, n);
}
