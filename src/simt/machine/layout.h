// Orders a function's basic blocks so that running the lowest address first rejoins a warp where a GPU does:
// every block after those that lead to it, and every loop in one piece, before its exits.
#pragma once

#include <vector>

#include "simt/ptx/syntax.h"

namespace warpbrot::simt {

struct BasicBlock {
  int first = 0;  // instruction
  int end = 0;
  // Blocks, or -1 to leave the function. With a guarded branch, the taken side comes first.
  std::vector<int> next = {};
  bool leaves_loop = false;
};

// Unreachable blocks are left out. A loop ends in an added, empty block, which alone leads back to its start.
std::vector<BasicBlock> laid_out(const ptx::Function& function);

}  // namespace warpbrot::simt
