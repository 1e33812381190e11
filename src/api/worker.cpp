#include "api/worker.h"

#include <mpfr.h>

#include <cfenv>
#include <chrono>
#include <future>

namespace warpbrot::api {
namespace {

constexpr std::chrono::milliseconds report_interval(20);

struct WorkerState {
  WorkerState() { std::fesetenv(FE_DFL_ENV); }
  // MPFR keeps its constants for each thread, and does not free them when the thread ends.
  ~WorkerState() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

}  // namespace

void run_watched(const std::function<void(Progress&)>& work, const Watcher& watcher) {
  const auto report = [&](double fraction) {
    if (watcher.callback != nullptr && watcher.callback(fraction, watcher.context) != 0) throw Cancelled();
  };
  report(0);
  Progress progress;
  std::future<void> done = std::async(std::launch::async, [&] {
    const WorkerState state;
    work(progress);
  });
  try {
    while (done.wait_for(report_interval) != std::future_status::ready) report(progress.fraction());
  } catch (...) {
    progress.cancel();
    done.wait();
    throw;
  }
  done.get();
  report(1);
}

}  // namespace warpbrot::api
