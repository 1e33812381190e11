// What `profile custom` passes to the forms that it builds around a user's code, on the GPU and the CPU.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>
#endif

namespace warpbrot {

namespace kernels {
struct StepTally;
}

struct CustomResult {
  unsigned long long bits;  // of the value returned
  unsigned steps;           // a loop's trip count; for a branch, whether the condition held
  unsigned stuck;           // 1 if the loop met the step limit
};

struct CustomJob {
  CustomResult* results;
  unsigned count;
  unsigned steps;     // the step limit; for `branchless`, the longest loop
  unsigned* counter;  // zero at the start
  kernels::StepTally* tally;
};

constexpr int custom_block_threads = 256;
// The steps between two chances for a lane to take a new element.
constexpr int custom_refill_steps = 16;

template <typename Value>
#ifdef __CUDACC__
__host__ __device__
#endif
    unsigned long long
    bits_of(Value value) {
  static_assert(sizeof(Value) <= 8, "return a number or another value of at most 8 bytes");
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

}  // namespace warpbrot
