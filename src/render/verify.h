// Checks sampled pixels against direct iteration in MPFR, which shares nothing with the kernels.
#pragma once

#include "render/plan.h"

namespace warpbrot {

struct Verification {
  int checked = 0;
  int equal = 0;
  // These differ, but so does the true count 1/256 pixel away, so no finite precision settles them.
  int chaotic = 0;
  int wrong = 0;
};

// The same pixels on every run.
Verification verify_pixels(const View& view, const Plan& plan, int pixels, int threads, Progress& progress);

}  // namespace warpbrot
