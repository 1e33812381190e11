// Where a place's keyframes lie: one for each doubling, on lattices through its centre.
#pragma once

#include <vector>

#include "jobs/film_path.h"
#include "numbers/big_float.h"

namespace warpbrot {

class Ladder {
 public:
  explicit Ladder(const ZoomPath& path);
  // For the frames that are nearest to this place. Only the keyframes of those that pan or turn are larger.
  Ladder(const Tour& tour, std::size_t place);

  [[nodiscard]] int count() const { return static_cast<int>(rungs_.size()); }
  // A keyframe has the samples from -half to half - 1. Both are even.
  [[nodiscard]] Size half(int level) const { return rungs_[level].half; }
  [[nodiscard]] View view_of(int level) const;
  // Not while a stretch is still growing.
  [[nodiscard]] bool serves(const View& frame) const { return frame.stretch == place_.view.stretch; }
  // The keyframe that covers a frame. The next one has its middle.
  [[nodiscard]] int level_for(const View& frame) const;
  // Whether a quarter of its samples are taken from the middle of the one before.
  [[nodiscard]] bool inherits(int level) const;

  // The plan for this recipe has the one reference that serves them all.
  [[nodiscard]] Recipe deepest() const;
  // About how many the film iterates; infinite if a keyframe is past the limit of a picture's size.
  [[nodiscard]] double samples() const { return samples_; }
  [[nodiscard]] double bytes(Channels channels) const;

 private:
  struct Rung {
    Size half;
    std::uint64_t limit;
  };

  explicit Ladder(const Recipe& place);
  [[nodiscard]] Size half_for(double width, double height) const;

  Recipe place_;
  int density_;  // samples along a pixel, where a keyframe is least magnified
  BigFloat widest_zoom_{1.0};
  std::vector<Rung> rungs_;
  double samples_ = 0;
};

// One for each place, or none where keyframes cannot serve, or would not pay: when there are few frames in a
// doubling.
std::vector<Ladder> ladders_for(const FilmPath& path);

}  // namespace warpbrot
