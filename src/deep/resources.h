#pragma once

#include "model/digit_stepper.h"

namespace warpbrot::deep {

// What computing a reference may use. None of it changes the result.
struct Resources {
  int threads = 0;  // 0 for one on each core
  MakeDigitStepper gpu = {};
};

}  // namespace warpbrot::deep
