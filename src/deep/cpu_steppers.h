// The CPU's ways to step digits.
#pragma once

#include "model/digit_stepper.h"

namespace warpbrot::deep {

// Transforms in SIMD, each shared among up to so many threads.
std::unique_ptr<DigitStepper> make_transform_stepper(const Digits& c, int threads);

// GMP's products. It is ten times slower, but always sure.
std::unique_ptr<DigitStepper> make_integer_stepper(const Digits& c);

}  // namespace warpbrot::deep
