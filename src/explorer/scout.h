// Finds each view of a moving picture a reference. While one that serves at a stretch is at hand, frames go
// on with it, and the next is computed with its tables on another thread.
#pragma once

#include <future>

#include "deep/grid_maker.h"

namespace warpbrot::explorer {

class Scout {
 public:
  Scout() = default;
  Scout(const Scout&) = delete;
  Scout& operator=(const Scout&) = delete;
  ~Scout() { give_up(); }

  // Replaces `grid_maker` unless it is the best at hand for this view. Returns whether its reference is then
  // the view's own. If `progress` cancels a wait, the work goes on for a later call.
  bool provide(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress);

  deep::Resources resources;

 private:
  void set_out(const View& view, Precision precision);
  void wait(Progress& progress) const;
  void give_up();

  View view_;
  Precision precision_ = Precision::perturbed;
  std::unique_ptr<Progress> progress_;
  std::future<GridMaker> coming_;
};

}  // namespace warpbrot::explorer
