// What `if (threadIdx.x % 2)` costs: little with short sides, and half the lanes with long ones.
//
//   warpbrot profile program parity.cu
#include <cstdio>

__device__ float climb(float v) {
  for (int k = 0; k < 200; ++k) v = v * 0.99F + 0.25F;
  return v;
}

__device__ float fall(float v) {
  for (int k = 0; k < 200; ++k) v = v * v * 0.001F;
  return v;
}

__global__ void short_sides(float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 2)
    x[i] += 1;
  else
    x[i] += 2;
}

__global__ void long_sides(float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 2)
    x[i] = climb(x[i]);
  else
    x[i] = fall(x[i]);
}

// The same work, but the first half of the threads takes the odd elements.
__global__ void regrouped(float* x, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < n / 2)
    x[2 * t + 1] = climb(x[2 * t + 1]);
  else
    x[2 * t - n] = fall(x[2 * t - n]);
}

int main() {
  const int n = 1 << 20;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  short_sides<<<n / 256, 256>>>(x);
  long_sides<<<n / 256, 256>>>(x);
  regrouped<<<n / 256, 256>>>(x, n);
  std::puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
