// The Burning Ship's step, y' = 2 |x| |y| + im c, in three forms with the same counts.
//
// The branch loses wherever neighbours' orbits have drifted into different quadrants: the warp then runs both
// sides of every step. The other two keep every lane, since a compiler turns so short an `if` into a select.
// fabs() is not even an instruction: a GPU drops the sign as it reads the register.
#include "base/tiling.h"
#include "kernels/branches/absolute_value.h"
#include "kernels/common/probe.cuh"

namespace warpbrot::kernels {

// Out of line, as a long side would be in effect. Otherwise the compiler would remove the branch.
__device__ __noinline__ Complex<double> step_with_like_signs(Complex<double> z, Complex<double> c) {
  return squared_plus(z, c);
}

__device__ __noinline__ Complex<double> step_with_unlike_signs(Complex<double> z, Complex<double> c) {
  return squared_plus(conjugate(z), c);
}

template <AbsoluteValue Form>
__device__ Complex<double> ship_step(Complex<double> z, Complex<double> c) {
  if constexpr (Form == AbsoluteValue::branch) {
    if ((z.re < 0) == (z.im < 0)) return step_with_like_signs(z, c);
    return step_with_unlike_signs(z, c);
  } else if constexpr (Form == AbsoluteValue::short_if) {
    if (z.re < 0) z.re = -z.re;
    if (z.im < 0) z.im = -z.im;
    return squared_plus(z, c);
  } else {
    return squared_plus({fabs(z.re), fabs(z.im)}, c);
  }
}

template <AbsoluteValue Form, typename Probe>
__global__ void absolute_value(const PatchGrid<double> points, std::uint64_t* counts, StepTally* tally) {
  const auto column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  const bool has_pixel = column < points.patch.width && row < points.patch.height;
  const Complex<double> c = points.point(column, row);
  const auto limit = static_cast<int>(points.limit);
  Probe probe(tally, true);
  Complex<double> z{};
  int n = 0;
  // The vote brings the warp together again after every step.
  for (bool running = has_pixel; __any_sync(whole_warp, running);) {
    const bool is_apart = Form == AbsoluteValue::branch && (z.re < 0) != (z.im < 0);
    for (const bool side : {false, true}) {
      probe.stays(running && is_apart == side);
      probe.rejoin();
    }
    if (!running) continue;
    z = ship_step<Form>(z, c);
    running = ++n < limit && within(z, points.squared_radius);
  }
  if (has_pixel) counts[row * points.patch.width + column] = n;
}

template <typename Probe>
auto absolute_value_kernel(AbsoluteValue form) {
  if (form == AbsoluteValue::branch) return absolute_value<AbsoluteValue::branch, Probe>;
  if (form == AbsoluteValue::short_if) return absolute_value<AbsoluteValue::short_if, Probe>;
  return absolute_value<AbsoluteValue::select, Probe>;
}

cudaError_t launch_absolute_value(AbsoluteValue form, const PatchGrid<double>& points, std::uint64_t* counts,
                                  StepTally* tally, cudaStream_t stream) {
  const auto kernel =
      tally != nullptr ? absolute_value_kernel<BallotProbe>(form) : absolute_value_kernel<NoProbe>(form);
  const dim3 blocks(divide_up(points.patch.width, warp_size), divide_up(points.patch.height, 4));
  kernel<<<blocks, dim3(warp_size, 4), 0, stream>>>(points, counts, tally);
  return cudaGetLastError();
}

}  // namespace warpbrot::kernels
