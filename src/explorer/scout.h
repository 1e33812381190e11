// Finds each view of a moving picture a reference. While one that serves at a stretch is at hand, frames go
// on with it, and the next is computed with its tables on another thread.
//
// A fast dive can leave each centre behind before its orbit is there. Dives mostly head for a minibrot,
// though, so a third thread then finds that, and its nucleus serves for the rest of the way.
#pragma once

#include <future>

#include "deep/grid_maker.h"

namespace warpbrot::explorer {

class Scout {
 public:
  // Replaces `grid_maker` unless it is the best at hand for this view. Returns whether its reference is then
  // the view's own. If `progress` cancels a wait, the work goes on for a later call.
  bool provide(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress);

  deep::Resources resources;

 private:
  enum class Goal { centre, nucleus };

  // A reference on its way.
  class Trip {
   public:
    Trip() = default;
    Trip(const Trip&) = delete;
    Trip& operator=(const Trip&) = delete;
    ~Trip() { give_up(); }

    void set_out(Goal goal, const View& from, Precision in, const deep::Resources& with);
    [[nodiscard]] bool is_out() const { return coming_.valid(); }
    [[nodiscard]] bool has_come() const;
    // Waits. One without a reference, if there was no minibrot.
    GridMaker take(Progress& progress);
    void give_up();

    View view;
    Precision precision = Precision::perturbed;

   private:
    std::unique_ptr<Progress> progress_;
    std::future<GridMaker> coming_;
  };

  void follow_dive(GridMaker& grid_maker, const View& view, Precision precision, Progress& progress);

  Trip to_centre_;
  Trip to_nucleus_;
};

}  // namespace warpbrot::explorer
