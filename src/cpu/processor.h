// What this CPU is and how fast it can multiply and add.
#pragma once

#include <string>

#include "model/precision.h"

namespace warpbrot::cpu {

std::string processor_name();

// The instruction set that the vector kernels run on, by Highway's name (AVX3 is shown as AVX-512).
std::string simd_target();

// Runs nothing but independent vector FMAs on this thread, and returns how many lanes' worth it ran.
double burn_fmas(Precision precision, int rounds);

}  // namespace warpbrot::cpu
