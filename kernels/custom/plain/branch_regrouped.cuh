// Each block sorts its 256 elements by side, which leaves it one mixed warp at most.
template <typename Value>
__global__ void regrouped(Value* out, unsigned n) {
  __shared__ unsigned sorted[256], taken[2];
  if (threadIdx.x < 2) taken[threadIdx.x] = 0;
  __syncthreads();
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && condition(i)) {
    sorted[atomicAdd(&taken[0], 1)] = i;
  } else {
    sorted[255 - atomicAdd(&taken[1], 1)] = i;
  }
  __syncthreads();
  i = sorted[threadIdx.x];
  if (i < n) out[i] = threadIdx.x < taken[0] ? if_true(i) : if_false(i);
}

// `out` is device memory for n values.
template <typename Value>
void run_all(Value* out, unsigned n) {
  regrouped<<<(n + 255) / 256, 256>>>(out, n);
}
