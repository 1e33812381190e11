// Work runs on a thread of its own. The caller's rounding mode then cannot change a count, the caller's
// current GPU stays as it is, and the caller's thread is free to run the progress callback.
#pragma once

#include <functional>

#include "base/progress.h"
#include "warpbrot/warpbrot.h"

namespace warpbrot::api {

struct Watcher {
  warpbrot_progress callback = nullptr;
  void* context = nullptr;
};

// Returns or throws only once `work` has ended. Throws what it threw, or Cancelled.
void run_watched(const std::function<void(Progress&)>& work, const Watcher& watcher = {});

}  // namespace warpbrot::api
