#include "explorer/worklist.h"

#include <algorithm>

#include "base/tiling.h"

namespace warpbrot::explorer {
namespace {

// Narrows one axis of a patch to [0, size).
void clip(int& start, int& count, int stride, int size) {
  const int skipped = divide_up(std::max(0, -start), stride);
  start += skipped * stride;
  count = std::max(0, std::min(count - skipped, divide_up(std::max(0, size - start), stride)));
}

}  // namespace

void Worklist::add(const Area& area, int right, int down, int stride, int block) {
  const int x = area.left + right;
  const int y = area.top + down;
  if (x >= area.right || y >= area.bottom) return;
  const Task task{
      {x, y, divide_up(area.right - x, stride), divide_up(area.bottom - y, stride), stride}, block, area};
  pending_.insert(
      std::find_if(pending_.begin(), pending_.end(), [&](const Task& other) { return other.block < block; }),
      task);
}

void Worklist::add_passes(const Area& area, int block) {
  add(area, 0, 0, block, block);
  for (int half = block / 2; half > 0; half /= 2) {
    add(area, half, half, 2 * half, half);
    add(area, half, 0, 2 * half, half);
    add(area, 0, half, 2 * half, half);
  }
}

void Worklist::add_finish(const Area& area) {
  add(area, 0, 0, 1, 0);
}

void Worklist::shift(int right, int down, int width, int height) {
  for (std::vector<Task>* tasks : {&pending_, &coarse_done_}) {
    for (auto& [patch, block, bounds] : *tasks) {
      patch.x += right;
      patch.y += down;
      clip(patch.x, patch.width, patch.stride, width);
      clip(patch.y, patch.height, patch.stride, height);
      bounds = {bounds.left + right, bounds.top + down, std::min(bounds.right + right, width),
                std::min(bounds.bottom + down, height)};
    }
    std::erase_if(*tasks, [](const Task& task) { return task.patch.size() == 0; });
  }
}

void Worklist::complete_rows(int rows) {
  Task& task = pending_.front();
  if (task.block > 1)
    coarse_done_.push_back({task.patch.part(0, 0, task.patch.width, rows), task.block, task.bounds});
  task.patch = task.patch.part(0, rows, task.patch.width, task.patch.height - rows);
  if (task.patch.height == 0) pending_.erase(pending_.begin());
  if (pending_.empty() || pending_.front().block == 0) coarse_done_.clear();
}

std::size_t Worklist::samples_left(bool finishing) const {
  std::size_t samples = 0;
  for (const Task& task : pending_) samples += (task.block == 0) == finishing ? task.patch.size() : 0;
  return samples;
}

}  // namespace warpbrot::explorer
