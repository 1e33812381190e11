// A long job beside the window, such as an export.
#pragma once

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <functional>
#include <future>
#include <optional>
#include <string>

#include "base/progress.h"
#include "base/stopwatch.h"

namespace warpbrot::explorer {

// In steps of `nice`. At 19, another busy program leaves a thread under 2% of a core, which freezes a
// picture.
enum class Work { watched = 5, background = 19 };

// Lowers the priority of this thread and of those that it starts, so that input is served first.
inline void yield_to_the_window(Work work) {
  const auto thread = static_cast<id_t>(syscall(SYS_gettid));
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + static_cast<int>(work));
}

class Errand {
 public:
  // What to do on the window's thread once the work is over.
  using Sequel = std::function<void()>;

  Errand(std::string label, bool makes_a_file, std::function<Sequel(Progress&)> work)
      : label_(std::move(label)),
        makes_a_file_(makes_a_file),
        result_(std::async(std::launch::async, [this, work = std::move(work)] {
          yield_to_the_window(Work::background);
          return work(progress_);
        })) {}
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() { progress_.cancel(); }

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] bool makes_a_file() const { return makes_a_file_; }
  [[nodiscard]] Progress& progress() { return progress_; }
  // At its pace so far, once that says something.
  [[nodiscard]] std::optional<double> seconds_left() const {
    const double done = progress_.fraction();
    const double seconds = age_.ms() / 1000;
    return seconds > 2 && done > 0.01 && done < 1 ? std::optional(seconds * (1 - done) / done) : std::nullopt;
  }
  [[nodiscard]] bool over() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  // Waits, and throws what the work threw.
  void conclude() { result_.get()(); }

 private:
  std::string label_;
  bool makes_a_file_;
  Stopwatch age_;
  Progress progress_;
  std::future<Sequel> result_;
};

}  // namespace warpbrot::explorer
