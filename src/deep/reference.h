// The one orbit of a deep view that is computed in full precision.
#pragma once

#include <vector>

#include "base/progress.h"
#include "deep/ending_rules.h"
#include "deep/orbit_source.h"
#include "model/geometry.h"

namespace warpbrot::deep {

class Reference {
 public:
  // At the view's centre. Starts a count of its own in `progress`.
  Reference(const View& view, Progress& progress);

  // The start of a deeper view's orbit with the same centre, as far as this view needs it. A short one lets
  // interior pixels find their cycles sooner.
  Reference(const View& view, const Reference& deeper);

  [[nodiscard]] Formula formula() const { return formula_; }
  // Z_0 to Z_length().
  [[nodiscard]] const std::vector<FloatExp64>& orbit() const { return orbit_; }
  [[nodiscard]] int length() const { return static_cast<int>(orbit_.size()) - 1; }
  [[nodiscard]] Ending ending() const { return end_.why; }
  [[nodiscard]] const EscapeTies& ties() const { return ties_; }

  // The view's centre, less this orbit's c.
  [[nodiscard]] BigComplex offset_of(const View& view) const;
  // log2 of the largest such offset among the view's samples.
  [[nodiscard]] double log2_reach(const View& view) const;
  // log2 of the same in pixels, also counting the way to the nucleus. Errors in dz grow with it.
  [[nodiscard]] double log2_reach_in_pixels(const View& view) const;
  // Whether it is precise enough, near enough and long enough for another view.
  [[nodiscard]] bool serves(const View& view) const;

 private:
  // Takes Z_n from `next(n)` until the rules end the orbit.
  template <typename Next>
  void follow(const View& view, std::uint64_t most_steps, Next next);

  Formula formula_;
  BigComplex centre_;
  std::vector<FloatExp64> orbit_;
  double escape_radius_;
  EscapeTies ties_;
  OrbitEnd end_;
};

}  // namespace warpbrot::deep
