// The one orbit of a deep view that is computed in full precision; for a Julia set, the two.
#pragma once

#include <vector>

#include "base/progress.h"
#include "deep/orbit_record.h"
#include "model/geometry.h"

namespace warpbrot::deep {

class Reference {
 public:
  // At the view's centre. Starts a count of its own in `progress`.
  Reference(const View& view, Progress& progress, const Resources& resources = {});

  // The start of a deeper view's orbit with the same centre, as far as this view needs it. A short one lets
  // interior pixels find their cycles sooner.
  Reference(const View& view, const Reference& deeper);

  [[nodiscard]] Formula formula() const { return made_for_.formula(); }
  [[nodiscard]] double escape_radius() const { return made_for_.escape_radius; }
  [[nodiscard]] const OrbitRecord& record() const { return record_; }
  [[nodiscard]] int length() const { return record_.length(); }
  [[nodiscard]] Ending ending() const { return record_.findings.end.why; }
  // How long it took to compute or to read.
  [[nodiscard]] double ms() const { return ms_; }
  [[nodiscard]] bool was_cached() const { return was_cached_; }

  // The view's centre, less this orbit's.
  [[nodiscard]] BigComplex offset_of(const View& view) const;
  // log2 of the largest such offset among the view's samples.
  [[nodiscard]] double log2_reach(const View& view) const;
  // log2 of the same in pixels, also counting the way to the nucleus. Errors in dz grow with it.
  [[nodiscard]] double log2_reach_in_pixels(const View& view) const;
  // Whether it is precise enough, near enough and long enough for another view.
  [[nodiscard]] bool serves(const View& view) const;
  // The same from up to so many pixels away, at the price of fewer skips.
  [[nodiscard]] bool stretches_to(const View& view, double log2_pixels) const;
  // Whether none of the view's samples ever escapes.
  [[nodiscard]] bool proves_interior(const View& view) const;

 private:
  [[nodiscard]] bool suits(const View& view, int spare_bits) const;

  View made_for_;
  BigComplex centre_;
  OrbitRecord record_;
  double ms_ = 0;
  bool was_cached_ = false;
};

}  // namespace warpbrot::deep
