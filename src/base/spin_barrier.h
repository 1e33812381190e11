#pragma once

#include <atomic>
#include <thread>

namespace warpbrot {

// For threads that meet every few microseconds, where std::barrier would put them to sleep.
class SpinBarrier {
 public:
  explicit SpinBarrier(int threads) : threads_(threads) {}

  void arrive_and_wait() {
    const unsigned round = round_.load(std::memory_order_relaxed);
    if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == threads_) {
      arrived_.store(0, std::memory_order_relaxed);
      round_.store(round + 1, std::memory_order_release);
      return;
    }
    // After that many looks, the missing thread is likely to be waiting for this core.
    constexpr int patience = 20'000;
    for (int looks = 0; round_.load(std::memory_order_acquire) == round;)
      looks < patience ? static_cast<void>(++looks) : std::this_thread::yield();
  }

 private:
  alignas(64) std::atomic<int> arrived_ = 0;
  int threads_;
  alignas(64) std::atomic<unsigned> round_ = 0;
};

}  // namespace warpbrot
