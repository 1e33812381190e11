// The same picture, with two changes. A warp covers 8x4 pixels, which are more alike than 32 in a row. And
// the largest parts of the set, whose pixels would run to the limit, are known by a formula.
//
//   warpbrot profile program mandelbrot_after.cu
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

__global__ void mandelbrot(int* counts, int side, int limit) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const float cx = -2 + 3.0F * x / side;
  const float cy = -1.5F + 3.0F * y / side;
  const float q = (cx - 0.25F) * (cx - 0.25F) + cy * cy;
  const bool in_cardioid = q * (q + cx - 0.25F) < 0.25F * cy * cy;
  const bool in_bulb = (cx + 1) * (cx + 1) + cy * cy < 0.0625F;
  if (in_cardioid || in_bulb) {
    counts[y * side + x] = limit;
    return;
  }
  float zx = 0, zy = 0;
  int n = 0;
  while (n < limit && zx * zx + zy * zy <= 4) {
    const float next_x = zx * zx - zy * zy + cx;
    zy = 2 * zx * zy + cy;
    zx = next_x;
    ++n;
  }
  counts[y * side + x] = n;
}

int main(int argc, char** argv) {
  const int side = argc > 1 ? std::atoi(argv[1]) : 1000;
  std::vector<int> counts(side * side);
  int* on_device;
  cudaMalloc(&on_device, counts.size() * sizeof(int));
  const dim3 block(8, 16);
  const dim3 grid((side + block.x - 1) / block.x, (side + block.y - 1) / block.y);
  mandelbrot<<<grid, block>>>(on_device, side, 1000);
  if (cudaMemcpy(counts.data(), on_device, counts.size() * sizeof(int), cudaMemcpyDeviceToHost) !=
      cudaSuccess)
    return 1;
  std::printf("total steps: %lld\n", std::accumulate(counts.begin(), counts.end(), 0LL));
}
