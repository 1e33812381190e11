// What courses and samples use. Each kernel is judged against the host, and the line that it prints says so.
#include <cuda_fp16.h>
#include <curand_kernel.h>

#include <cmath>
#include <cstdio>

constexpr int n = 96;
int* out;  // pinned

template <typename Wanted>
void report(const char* name, Wanted wanted) {
  bool right = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < n; ++i) right = right && out[i] == wanted(i);
  std::printf("%s %s\n", name, right ? "right" : "WRONG");
  cudaMemset(out, 0, n * sizeof(int));
  cudaDeviceSynchronize();
}

__constant__ int weights[3];

__global__ void memories(int* to) {
  extern __shared__ int reversed[];
  int own[8];
  for (int k = 0; k < 8; ++k) own[k] = k * weights[k % 3];
  reversed[n - 1 - threadIdx.x] = threadIdx.x;
  __syncthreads();
  to[threadIdx.x] = reversed[threadIdx.x] + own[threadIdx.x % 8];
}

__global__ void grid_3d(int* to) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  to[block * 8 + thread] = 100 * block + thread;
}

__host__ __device__ int fibonacci(int k) {
  return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2);
}
__global__ void recursion(int* to) {
  to[threadIdx.x] = fibonacci(threadIdx.x % 9);
}

struct Shape {
  __device__ virtual int area(int side) const = 0;
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};
struct Triangle : Shape {
  __device__ int area(int side) const override { return side * side / 2; }
};
__device__ Shape* shapes[n];
__global__ void make_shapes() {
  shapes[threadIdx.x] = threadIdx.x % 3 ? static_cast<Shape*>(new Square) : new Triangle;
}
__global__ void virtual_calls(int* to) {
  to[threadIdx.x] = shapes[threadIdx.x]->area(threadIdx.x);
  free(shapes[threadIdx.x]);
}

__device__ int lock, guarded;
__global__ void spin_lock(int* to) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  const int turn = (*static_cast<volatile int*>(&guarded))++;
  __threadfence();
  atomicExch(&lock, 0);
  to[turn] = turn + 1;
}

template <typename T>
__host__ __device__ T mixture(T x) {
  return std::sin(1000 * x) + std::exp(x / 50) + std::log(x) + std::pow(x, T(0.3)) + std::atan2(x, T(7)) +
         std::erf(x / 40) + std::cbrt(x) + std::tanh(x / 30);
}
__global__ void maths(int* to, const double* wanted) {
  const float x = threadIdx.x + 1.0F;
  const float fast =
      __sinf(x / 40) + __expf(x / 50) + __log2f(x) + rsqrtf(x) + __fdividef(1, x) + __cosf(x / 40);
  const double slow =
      sin(x / 40.0) + exp(x / 50.0) + log2(double{x}) + rsqrt(double{x}) + 1.0 / x + cos(x / 40.0);
  to[threadIdx.x] = fabs(mixture<double>(x) - wanted[threadIdx.x]) < 1e-12 &&
                    fabs(mixture(x) - wanted[threadIdx.x]) < 1e-4 && fabs(fast - slow) < 1e-4;
}

__global__ void halves(int* to) {
  const __half2 pair =
      __hfma2(__floats2half2_rn(threadIdx.x, 0.5F), __float2half2_rn(2), __float2half2_rn(1));
  to[threadIdx.x] = __half2int_rn(__low2half(pair) + __high2half(pair));
}

__global__ void random_numbers(int* to) {
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  float sum = 0;
  for (int k = 0; k < 1000; ++k) sum += curand_uniform(&state) + curand_normal(&state) / 4;
  to[threadIdx.x] = fabsf(sum - 500) < 60;
}

__global__ void greet() {
  std::printf("printf %d %5.2f %s %lld\n", -3, 2.5, "text", 1LL << 40);
}

int main() {
  cudaMallocHost(&out, n * sizeof(int));
  const int host_weights[] = {2, 3, 5};
  cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights);
  memories<<<1, n, n * sizeof(int)>>>(out);
  report("memories", [&](int i) { return n - 1 - i + i % 8 * host_weights[i % 8 % 3]; });

  cudaStream_t stream;
  cudaEvent_t done;
  cudaStreamCreate(&stream);
  cudaEventCreate(&done);
  grid_3d<<<dim3(3, 2, 2), dim3(2, 2, 2), 0, stream>>>(out);
  cudaEventRecord(done, stream);
  cudaEventSynchronize(done);
  cudaEventDestroy(done);
  report("grid", [](int i) { return 100 * (i / 8) + i % 8; });

  recursion<<<1, n>>>(out);
  report("recursion", [](int i) { return fibonacci(i % 9); });
  make_shapes<<<1, n>>>();
  virtual_calls<<<1, n>>>(out);
  report("virtual", [](int i) { return i % 3 ? i * i : i * i / 2; });
  spin_lock<<<2, n / 2>>>(out);
  report("lock", [](int i) { return i + 1; });

  double* wanted;
  cudaMallocHost(&wanted, n * sizeof(double));
  for (int i = 0; i < n; ++i) wanted[i] = mixture(i + 1.0);
  maths<<<1, n>>>(out, wanted);
  report("maths", [](int) { return 1; });
  halves<<<1, n>>>(out);
  report("halves", [](int i) { return 2 * i + 3; });
  random_numbers<<<1, n>>>(out);
  report("curand", [](int) { return 1; });

  greet<<<1, 2000>>>();
  std::printf("too wide %s\n", cudaGetLastError() != cudaSuccess ? "right" : "WRONG");
  greet<<<1, 1>>>();
  cudaDeviceSynchronize();
}
