// The work of the palette experiment: each thread adds up entries of a table.
#pragma once

#include "base/warp.h"
#include "numbers/portable.h"

namespace warpbrot {

constexpr unsigned lookup_entries = 1024;
constexpr int lookups_per_thread = 256;

// Unless `scattered`, the lanes of a warp read the same entries. The arithmetic is the same either way.
template <typename Read>
WARPBROT_SHARED unsigned sum_of_lookups(unsigned thread, bool scattered, Read read) {
  unsigned state = (scattered ? thread : thread / warp_size) * 2654435761U;
  state ^= state >> 15;
  unsigned sum = 0;
  for (int i = 0; i < lookups_per_thread; ++i) {
    state = state * 1664525U + 1013904223U;
    sum += read(state >> 22);
  }
  return sum;
}

}  // namespace warpbrot
