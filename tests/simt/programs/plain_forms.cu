// The code that `profile custom --save` hands out, against the same functions on the host.
#include <cstdio>
#include <vector>

__host__ __device__ bool condition(unsigned i) {
  return i % 3 == 0;
}
__host__ __device__ unsigned if_true(unsigned i) {
  return i * i;
}
__host__ __device__ unsigned if_false(unsigned i) {
  return i + 7;
}

struct State {
  unsigned left, sum;
};
constexpr unsigned longest_loop = 96;
__host__ __device__ State start(unsigned i) {
  return {i * i % (longest_loop + 1), i};
}
__host__ __device__ State step(State state) {
  return {state.left - 1, state.sum * 3 + state.left};
}
__host__ __device__ bool done(State state) {
  return state.left == 0;
}
__host__ __device__ unsigned result(State state) {
  return state.sum;
}

namespace branch_divergent {
#include "../../../kernels/custom/plain/branch_divergent.cuh"
}
namespace branch_branchless {
#include "../../../kernels/custom/plain/branch_branchless.cuh"
}
namespace branch_regrouped {
#include "../../../kernels/custom/plain/branch_regrouped.cuh"
}
namespace loop_divergent {
#include "../../../kernels/custom/plain/loop_divergent.cuh"
}
namespace loop_branchless {
#include "../../../kernels/custom/plain/loop_branchless.cuh"
}
namespace loop_refilling {
#include "../../../kernels/custom/plain/loop_refilling.cuh"
}

int main() {
  constexpr unsigned n = 10007;
  unsigned* out;
  cudaMalloc(&out, n * sizeof *out);
  int wrong = 0;
  const auto check = [&](void (*run_all)(unsigned*, unsigned), bool is_loop) {
    cudaMemset(out, 0xff, n * sizeof *out);
    run_all(out, n);
    std::vector<unsigned> got(n);
    cudaMemcpy(got.data(), out, n * sizeof *out, cudaMemcpyDeviceToHost);
    for (unsigned i = 0; i < n; ++i) {
      State state = start(i);
      while (!done(state)) state = step(state);
      wrong += got[i] != (is_loop ? result(state) : condition(i) ? if_true(i) : if_false(i));
    }
  };
  check(branch_divergent::run_all, false);
  check(branch_branchless::run_all, false);
  check(branch_regrouped::run_all, false);
  check(loop_divergent::run_all, true);
  check(loop_branchless::run_all, true);
  check(loop_refilling::run_all, true);
  std::printf("%d wrong\n", wrong);
}
