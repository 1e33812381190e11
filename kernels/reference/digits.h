// The launcher for one step of a very deep reference orbit. It neither allocates nor waits.
#pragma once

#include <cuda_runtime_api.h>

#include "numbers/digits.h"
#include "numbers/transform.h"

namespace warpbrot::kernels {

// Everything is in device memory.
struct DigitStep {
  DigitShape shape;
  int parts;
  int part_length;  // 256 or 1024
  const Complex<double>* roots;
  const Twiddles<double>* twiddles;
  Complex<const double*> c;
  Complex<double*> z;
  Complex<double>* squares;        // room for all the parts
  FloatExp<double>* value_before;  // receives that of z before the step
  int* unsure;                     // set if the new digits cannot be trusted
};

cudaError_t launch_digit_step(const DigitStep& step, cudaStream_t stream);

}  // namespace warpbrot::kernels
