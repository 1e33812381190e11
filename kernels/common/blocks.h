// The launch shape of kernels that give each element a thread and have no reason to choose another.
#pragma once

#include <cstddef>

#include "base/tiling.h"

namespace warpbrot::kernels {

constexpr unsigned block_threads = 256;

constexpr unsigned blocks_for(std::size_t elements) {
  return static_cast<unsigned>(divide_up<std::size_t>(elements, block_threads));
}

}  // namespace warpbrot::kernels
