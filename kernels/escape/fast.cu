// fast.cuh for the classic formula. The others are in formulas.cu, so that it need not load them.
#include "kernels/escape/fast.cuh"

namespace warpbrot::kernels {

cudaError_t launch_fast(const Pass& pass) {
  return launch_fast_for<Mandelbrot>(pass);
}

}  // namespace warpbrot::kernels
