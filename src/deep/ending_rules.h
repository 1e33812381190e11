// Where a reference orbit may end. Pixels that outlast it start it again, so that is wherever it loses them
// nothing. The rules see only rounded values, and so are the same whatever produces the orbit.
#pragma once

#include <cstdint>
#include <optional>

#include "deep/big_orbit.h"
#include "model/view.h"

namespace warpbrot::deep {

// How far a nucleus may be, in pixels, before a pair of floats has too few bits left to tell pixels apart.
constexpr double log2_pixels_to_far_nucleus = 28;

// log2 of the distance from the centre that holds all of a view's samples.
double log2_view_radius(const View& view);

enum class Ending {
  escaped,
  period,      // it comes so near 0 that a nucleus lies within the view
  far_period,  // it circles a minibrot outside the view, many times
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

 private:
  Formula formula_;
  FloatExp64 view_radius_;
  double log2_escape_radius_;
  double log2_furthest_nucleus_;

  std::uint64_t steps_ = 0;
  FloatExp64 derivative_ = floatexp_zero;  // of the next step
  FloatExp64 by_c_ = floatexp_zero;
  FloatExp64 by_first_ = floatexp_one;
  // The last step that came far nearer to 0 than any before: the period of the minibrot that rules this
  // place.
  OrbitEnd nearest_{Ending::far_period, 0, 0};
  int nearest_exponent_ = exponent_limit;
};

}  // namespace warpbrot::deep
