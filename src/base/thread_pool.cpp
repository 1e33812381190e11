#include "base/thread_pool.h"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/cgroup.h"
#include "base/error.h"

namespace warpbrot {

int available_threads() {
  static const double quota = cgroup_limits().cores;
  std::array<cpu_set_t, 8> allowed{};  // room for the 8192 cores that Linux can have
  sched_getaffinity(0, sizeof allowed, allowed.data());
  return static_cast<int>(
      std::max(1.0, std::min<double>(CPU_COUNT_S(sizeof allowed, allowed.data()), std::ceil(quota))));
}

ThreadPool::ThreadPool(int threads) {
  const int wanted = threads > 0 ? threads : available_threads();
  try {
    for (int worker = 1; worker < wanted; ++worker) helpers_.emplace_back([this, worker] { serve(worker); });
  } catch (const std::system_error& error) {
    stop();
    throw Error(fmt::format("cannot start {} threads: {}", wanted, error.what()));
  }
}

ThreadPool::~ThreadPool() {
  stop();
}

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(std::size_t count, const Task& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  ++generation_;
  lock.unlock();
  if (count > 1) wake_.notify_all();
  drain(0);

  lock.lock();
  idle_.wait(lock, [this] { return busy_ == 0; });
  task_ = nullptr;  // a helper that wakes late finds nothing to join
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int worker) {
  std::uint64_t seen = 0;
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || (task_ != nullptr && generation_ != seen); });
    if (stopping_) return;
    seen = generation_;
    ++busy_;
    lock.unlock();
    drain(worker);
    lock.lock();
    if (--busy_ == 0) idle_.notify_one();
  }
}

void ThreadPool::drain(int worker) {
  try {
    for (std::size_t index = next_++; index < count_; index = next_++) (*task_)(index, worker);
  } catch (...) {
    const std::lock_guard lock(mutex_);
    next_ = count_;
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace warpbrot
