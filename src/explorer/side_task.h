// Work that the user did not ask for, such as a thumbnail. It is dropped without a word.
#pragma once

#include <functional>
#include <future>
#include <optional>

#include "explorer/errand.h"

namespace warpbrot::explorer {

template <typename Result>
class SideTask {
 public:
  explicit SideTask(std::function<Result(Progress&)> work)
      : result_(std::async(std::launch::async | std::launch::deferred, [this, work = std::move(work)] {
          yield_to_the_window(Work::background);
          return work(progress_);
        })) {}
  SideTask(const SideTask&) = delete;
  SideTask& operator=(const SideTask&) = delete;
  ~SideTask() { cancel(); }

  void cancel() { progress_.cancel(); }
  [[nodiscard]] bool over() const {
    return result_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
  }
  // Once it is over. Empty if it failed, was cancelled, or got no thread.
  std::optional<Result> take() {
    if (result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    try {
      return result_.get();
    } catch (const std::exception&) {
      return std::nullopt;
    }
  }

 private:
  Progress progress_;
  std::future<Result> result_;
};

}  // namespace warpbrot::explorer
