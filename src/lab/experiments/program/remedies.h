// What each kind of cause is called, and what to write instead.
#pragma once

#include <array>
#include <string_view>

#include "simt/profile/kernel_profile.h"

namespace warpbrot::lab {

struct Remedy {
  std::string_view key;  // in JSON
  std::string_view kind;
  std::string_view advice;
  std::string_view code;
};

// In the order of CauseKind.
constexpr std::array<Remedy, 5> remedies{{
    {"thread_index", "chosen by thread index",
     "Number the work so that the 32 threads of a warp take the same side",
     R"(// For `if (i % 2 == 0)`, with n even: the first half of the threads takes the even elements.
int t = blockIdx.x * blockDim.x + threadIdx.x;
if (t < n / 2)  even_side(2 * t);
else if (t < n) odd_side(2 * (t - n / 2) + 1);
// For `if (tid % (2 * s) == 0)` in a reduction: keep the first threads, with `if (tid < s)`.
)"},
    {"data", "chosen by data",
     "Gather the elements that take the costly side, and give them a launch of their own",
     R"(// First kernel: the cheap side, and a list of the rest.
if (is_costly(x[i])) list[atomicAdd(&listed, 1)] = i;
else                 cheap_side(i);
// Second kernel: every lane has costly work.
if (t < listed) costly_side(list[t]);
)"},
    {"loop_length", "uneven loop length",
     "Let a lane that has finished take new work, or let a warp share one long loop",
     R"(// Refill: one flat loop, with far fewer threads than items.
for (int i = atomicAdd(&next, 1); i < n;) {
  step(state, i);
  if (done(state)) { store(state, i); i = atomicAdd(&next, 1); state = {}; }
}
// Independent trips, as in a row's sum: a warp for each long row, and fewer lanes for short ones.
for (int k = begin + lane; k < end; k += 32) sum += term(k);
for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
// A rejection loop: draw from the wanted distribution directly, and need no loop.
)"},
    {"ragged_edge", "ragged edge of the grid", "Keep the bounds test, and let fewer warps straddle the edge",
     R"(// One index over all the elements leaves a single ragged warp, not one in each row.
int i = blockIdx.x * blockDim.x + threadIdx.x;
if (i < width * height) work(i % width, i / width);
)"},
    {"partial_warp", "block is no multiple of 32",
     "Give each block a multiple of 32 threads, so that every lane has a thread",
     R"(kernel<<<(n + 255) / 256, 256>>>(data, n);  // with `if (i < n)` in the kernel
)"},
}};

constexpr const Remedy& remedy_for(simt::CauseKind kind) {
  return remedies[static_cast<std::size_t>(kind)];
}

}  // namespace warpbrot::lab
