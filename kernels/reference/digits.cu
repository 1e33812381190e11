// One step of z^2 + c on numbers of thousands of digits, by the transform of numbers/transform.h. A block
// squares one part in shared memory, and a second launch puts the digits together from all the parts. The end
// of a launch is the only barrier between blocks that it needs.
//
// Wins: from tens of thousands of bits, where a step is a million operations that a GPU does side by side.
// Loses: below that. Two launches take microseconds however little they do, and most of the GPU stays idle.
#include "base/tiling.h"
#include "kernels/reference/digits.h"

namespace warpbrot::kernels {

__device__ inline int next_power(int power, int by, int parts) {
  return power + by >= parts ? power + by - parts : power + by;
}

// The spare block's job.
__device__ inline void record_value(const DigitStep& step) {
  __shared__ int first;
  if (threadIdx.x == 0) first = step.shape.digits();
  __syncthreads();
  for (int j = static_cast<int>(threadIdx.x); j < step.shape.digits(); j += static_cast<int>(blockDim.x)) {
    const bool found = step.z.re[j] != 0 || step.z.im[j] != 0;
    if (found) atomicMin(&first, j);
    if (found) break;
  }
  __syncthreads();
  if (threadIdx.x == 0) *step.value_before = leading_value(step.z.re, step.z.im, first, step.shape);
}

template <int Length>
__global__ void __launch_bounds__(Length) square_parts(const DigitStep step) {
  const auto part = static_cast<int>(blockIdx.x);
  const auto t = static_cast<int>(threadIdx.x);
  if (part == step.parts) return record_value(step);

  // The twiddles of all this part's levels, fetched at once so that no level waits for memory.
  __shared__ Twiddles<double> twiddles[Length / 3];
  __shared__ Complex<double> row[Length];
  if (t < Length / 3) {
    int blocks = 1;
    while (first_twiddles(4 * blocks, 1) <= t) blocks *= 4;
    twiddles[t] = step.twiddles[first_twiddles(blocks * step.parts, step.parts) + part * blocks + t -
                                first_twiddles(blocks, 1)];
  }

  Complex<double> sum{0, 0};
#pragma unroll 8
  for (int j = t, power = 0; j < step.shape.slots; j += Length, power = next_power(power, part, step.parts))
    sum = times_plus({step.z.re[j], step.z.im[j]}, step.roots[power], sum);
  row[t] = sum;
  __syncthreads();

  // A quarter of the threads take four coefficients each.
  const auto pass = [&](int quarter, auto operation) {
    if (t < Length / 4) {
      Complex<double>* const at = row + t / quarter * 4 * quarter + t % quarter;
      const Quad<double> result = operation({at[0], at[quarter], at[2 * quarter], at[3 * quarter]},
                                            twiddles[first_twiddles(Length / 4 / quarter, 1) + t / quarter]);
      for (int k = 0; k < 4; ++k) at[k * quarter] = result[k];
    }
    __syncthreads();
  };
  using Of = const Quad<double>&;
  using By = const Twiddles<double>&;
#pragma unroll
  for (int quarter = Length / 4; quarter > 1; quarter /= 4)
    pass(quarter, [](Of a, By w) { return split_in_four(a, w); });
  pass(1, [](Of a, By w) { return squared_in_four(a, w); });
#pragma unroll
  for (int quarter = 4; quarter < Length; quarter *= 4)
    pass(quarter, [](Of a, By w) { return joined_from_four(a, w); });
  step.squares[part * Length + t] = row[t];
}

// A digit takes carries from the two coefficients after it, so blocks overlap by two.
constexpr int coefficients_in_a_block = 128;
constexpr int digits_in_a_block = coefficients_in_a_block - 2;

__global__ void make_digits(const DigitStep step) {
  __shared__ Complex<double> sums[coefficients_in_a_block];
  const auto t = static_cast<int>(threadIdx.x);
  const int j = static_cast<int>(blockIdx.x) * digits_in_a_block + t;
  if (j < step.shape.slots) {
    const int turns = j / step.part_length;
    const Complex<double>* const squares = step.squares + j % step.part_length;
    Complex<double> sum{0, 0};
#pragma unroll 16
    for (int part = 0, power = 0; part < step.parts; ++part, power = next_power(power, turns, step.parts))
      sum = sum + turned_back(squares[part * step.part_length], step.roots[power]);
    const double scale = 0.5 / step.shape.slots;
    sum = {sum.re * scale, sum.im * scale};
    if (!rounds_surely(sum.re) || !rounds_surely(sum.im)) *step.unsure = 1;
    sums[t] = {rint(sum.re) + step.c.re[j], rint(sum.im) + step.c.im[j]};
  }
  __syncthreads();
  if (t >= digits_in_a_block || j >= step.shape.digits()) return;
  step.z.re[j] = digit_from(sums[t].re, sums[t + 1].re, sums[t + 2].re, step.shape.radix());
  step.z.im[j] = digit_from(sums[t].im, sums[t + 1].im, sums[t + 2].im, step.shape.radix());
}

cudaError_t launch_digit_step(const DigitStep& step, cudaStream_t stream) {
  if (step.part_length == 256)
    square_parts<256><<<step.parts + 1, 256, 0, stream>>>(step);
  else
    square_parts<1024><<<step.parts + 1, 1024, 0, stream>>>(step);
  make_digits<<<divide_up(step.shape.digits(), digits_in_a_block), coefficients_in_a_block, 0, stream>>>(
      step);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
