// The one orbit of a deep view that is computed in full precision.
#pragma once

#include <map>
#include <vector>

#include "base/progress.h"
#include "deep/big_orbit.h"
#include "model/geometry.h"

namespace warpbrot::deep {

// log2 of the distance from the centre that holds all of a view's samples.
double log2_view_radius(const View& view);

class Reference {
 public:
  // Pixels that outlast the orbit start it again, so it may end wherever that loses them nothing.
  enum class Ending {
    escaped,
    period,      // it comes so near 0 that a nucleus lies within the view
    far_period,  // it circles a minibrot outside the view, many times
    attracted,   // it has all but settled into a cycle
    limit
  };

  // At the view's centre. Starts a count of its own in `progress`.
  Reference(const View& view, Progress& progress);

  // The start of a deeper view's orbit with the same centre, as far as this view needs it. A short one lets
  // interior pixels find their cycles sooner.
  Reference(const View& view, const Reference& deeper);

  [[nodiscard]] Formula formula() const { return formula_; }
  // Z_0 to Z_length().
  [[nodiscard]] const std::vector<FloatExp64>& orbit() const { return orbit_; }
  [[nodiscard]] int length() const { return static_cast<int>(orbit_.size()) - 1; }
  [[nodiscard]] Ending ending() const { return ending_; }
  // |Z_m|^2 - R^2, where the two are so close that rounding would hide which is larger.
  [[nodiscard]] const std::map<int, FloatExp64>& ties() const { return ties_; }

  // The view's centre, less this orbit's c.
  [[nodiscard]] BigComplex offset_of(const View& view) const;
  // log2 of the largest such offset among the view's samples.
  [[nodiscard]] double log2_reach(const View& view) const;
  // log2 of the same in pixels, also counting the way to the nucleus. Errors in dz grow with it.
  [[nodiscard]] double log2_reach_in_pixels(const View& view) const;
  // Whether it is precise enough, near enough and long enough for another view.
  [[nodiscard]] bool serves(const View& view) const;

 private:
  // Takes Z_n from `next(n)` until the orbit may end.
  template <typename Next>
  void follow(const View& view, std::uint64_t most_steps, Next next);

  Formula formula_;
  BigComplex centre_;
  std::vector<FloatExp64> orbit_;
  double escape_radius_;
  std::map<int, FloatExp64> ties_;
  Ending ending_ = Ending::limit;
  double log2_to_nucleus_ = -exponent_limit;
};

}  // namespace warpbrot::deep
