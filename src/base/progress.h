// The link between long work and whoever waits for it. Every member is safe from any thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/error.h"

namespace warpbrot {

class Progress {
 public:
  Progress() = default;
  // Has a count of its own, and is cancelled with its parent.
  explicit Progress(const Progress* parent) : parent_(parent) {}

  // Also safe from a signal handler.
  void cancel() noexcept { cancelled_ = true; }
  [[nodiscard]] bool cancelled() const noexcept {
    return cancelled_ || (parent_ != nullptr && parent_->cancelled());
  }
  void throw_if_cancelled() const {
    if (cancelled()) throw Cancelled();
  }

  // Starts a new count, of `samples` samples.
  void begin(std::uint64_t samples) {
    done_ = 0;
    total_ = samples;
  }
  void advance(std::uint64_t samples) { done_ += samples; }

  [[nodiscard]] double fraction() const {
    const auto total = static_cast<double>(total_);
    return total == 0 ? 0 : std::min(1.0, static_cast<double>(done_) / total);
  }

 private:
  const Progress* parent_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
};

// Reports a batch of samples that is iterated in rounds. An unfinished sample counts for the share of
// the limit that it has reached.
class BatchProgress {
 public:
  BatchProgress(Progress& progress, std::uint64_t samples, std::uint64_t limit)
      : progress_(progress), samples_(samples), limit_(static_cast<double>(limit)) {}

  // Throws Cancelled when asked to stop.
  void update(std::uint64_t unfinished, std::uint64_t steps_done) {
    const double share_left = 1 - static_cast<double>(steps_done) / limit_;
    const auto done = samples_ - static_cast<std::uint64_t>(static_cast<double>(unfinished) * share_left);
    progress_.advance(done - reported_);
    reported_ = done;
    progress_.throw_if_cancelled();
  }

 private:
  Progress& progress_;
  std::uint64_t samples_;
  double limit_;
  std::uint64_t reported_ = 0;
};

}  // namespace warpbrot
