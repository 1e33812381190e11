// Where a reference orbit of the classic formula may end. Pixels that outlast it start it again, so that is
// wherever it loses them nothing. The rules see only rounded values, and so are the same whatever produces
// the orbit.
#pragma once

#include <cstdint>
#include <optional>

#include "deep/derivatives.h"
#include "model/view.h"

namespace warpbrot::deep {

// How far a nucleus may be, in pixels, before a pair of floats has too few bits left to tell pixels apart.
constexpr double log2_pixels_to_far_nucleus = 28;

// log2 of the distance from the centre that holds all of a view's samples.
double log2_view_radius(const View& view);

// Outside the set, an orbit's derivative by Z_1 stays above about 1 / count^2, which at any limit is more.
constexpr int attracted_exponent = -110;

enum class Ending {
  escaped,
  period,      // it comes so near 0 that a nucleus lies within the view
  far_period,  // it circles a minibrot outside the view, many times
  trapped,     // all of the view is proved to stay near a cycle
  attracted,   // it has all but settled into a cycle
  limit
};

struct OrbitEnd {
  Ending why = Ending::limit;
  std::uint64_t length = 0;  // a far period is shorter than the steps that it took to see it
  double log2_to_nucleus = -exponent_limit;
};

class EndingRules {
 public:
  // For the orbit of this view's centre.
  explicit EndingRules(const View& view);

  // Takes Z_1, Z_2, ... in order, until it returns an end.
  std::optional<OrbitEnd> after(FloatExp64 z);

  // All the steps so far.
  [[nodiscard]] const Lap& lap() const { return lap_; }
  // To the last step that came far nearer to 0 than any before: the period of the minibrot that rules this
  // place.
  [[nodiscard]] const Lap& nearest() const { return nearest_; }

 private:
  [[nodiscard]] double log2_to_nucleus() const { return log2_length(lap_.end) - log2_length(lap_.by_c); }
  void note_nearest();

  FloatExp64 view_radius_;
  double log2_escape_radius_;
  double log2_furthest_nucleus_;
  std::uint64_t cheap_steps_;

  Lap lap_;
  Lap nearest_;
  OrbitEnd far_period_;
  std::uint64_t far_period_after_ = UINT64_MAX;
};

}  // namespace warpbrot::deep
