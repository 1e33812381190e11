// Every lane computes both sides, and keeps one.
template <typename Value>
__global__ void branchless(Value* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Value yes = if_true(i), no = if_false(i);
  unsigned long long yes_bits = 0, no_bits = 0;
  memcpy(&yes_bits, &yes, sizeof yes);
  memcpy(&no_bits, &no, sizeof no);
  asm volatile("" : "+l"(yes_bits), "+l"(no_bits));  // or the compiler brings the branch back
  const unsigned long long kept = condition(i) ? yes_bits : no_bits;
  Value value;
  memcpy(&value, &kept, sizeof value);
  out[i] = value;
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  branchless<<<(n + 255) / 256, 256>>>(out, n);
}
