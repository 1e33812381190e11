// The CPU's ways to step digits.
#pragma once

#include <climits>

#include "model/digit_stepper.h"

namespace warpbrot::deep {

// Transforms in SIMD, each shared among up to so many threads.
std::unique_ptr<DigitStepper> make_transform_stepper(const Digits& c, int threads);

// GMP's products. It is always sure, and far slower unless z and c end after a few digits, as they do at i.
// It stops before a step that would give more than `most_digits`.
std::unique_ptr<DigitStepper> make_integer_stepper(const Digits& c, int most_digits = INT_MAX);

}  // namespace warpbrot::deep
