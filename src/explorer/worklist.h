// What is still to be computed for a picture, coarsest first.
#pragma once

#include <vector>

#include "fractal/grid.h"

namespace warpbrot::explorer {

// `right` and `bottom` are just outside.
struct Area {
  int left;
  int top;
  int right;
  int bottom;
};

struct Task {
  Patch patch;
  // Until its neighbours are known, a sample stands for a square of this side. 0 is the finishing pass.
  int block;
  Area bounds;  // which those squares stay within
};

class Worklist {
 public:
  static constexpr int coarsest_block = 16;

  // Passes from `block`, a power of two, down to single pixels. No sample is taken twice.
  void add_passes(const Area& area, int block);
  void add_finish(const Area& area);
  void drop_finish() {
    std::erase_if(pending_, [](const Task& task) { return task.block == 0; });
  }
  // Follows a pan, and drops what leaves the picture.
  void shift(int right, int down, int width, int height);

  [[nodiscard]] const Task* next() const { return pending_.empty() ? nullptr : &pending_.front(); }
  // The first rows of next() are done.
  void complete_rows(int rows);

  // The coarse work that is done, for painting its blocks again.
  [[nodiscard]] const std::vector<Task>& coarse_done() const { return coarse_done_; }
  [[nodiscard]] std::size_t samples_left(bool finishing) const;

 private:
  void add(const Area& area, int right, int down, int stride, int block);

  std::vector<Task> pending_;
  std::vector<Task> coarse_done_;
};

}  // namespace warpbrot::explorer
