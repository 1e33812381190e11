// Work that runs beside the rendering, such as compression, with a bound on how much may be under way.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <future>

#include "base/thread_pool.h"

namespace warpbrot {

class Background {
 public:
  // What the caller's thread does with a task's result, in the order that the tasks were added. May be empty.
  using Sequel = std::function<void()>;

  // As many tasks as there are `threads`, unless their memory would come to more than a gigabyte.
  Background(int threads, double bytes_per_task)
      : most_(static_cast<std::size_t>(
            std::clamp(1e9 / bytes_per_task, 1.0, 1.0 * (threads > 0 ? threads : available_threads())))) {}

  // Buffers used in turn are free again after so many calls of add().
  [[nodiscard]] std::size_t buffers() const { return most_ + 1; }

  // Both throw what a task or a sequel threw. The destructor waits for the tasks, so that finished work is
  // kept.
  void add(std::function<Sequel()> task) {
    while (tasks_.size() >= most_) conclude_oldest();
    tasks_.push_back(std::async(std::launch::async, std::move(task)));
  }
  void finish() {
    while (!tasks_.empty()) conclude_oldest();
  }

 private:
  void conclude_oldest() {
    std::future<Sequel> oldest = std::move(tasks_.front());
    tasks_.pop_front();
    if (const Sequel sequel = oldest.get()) sequel();
  }

  std::size_t most_;
  std::deque<std::future<Sequel>> tasks_;
};

}  // namespace warpbrot
