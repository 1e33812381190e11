// Produces a reference orbit, value by value. It does not know where the orbit should end.
#pragma once

#include <map>

#include "deep/big_orbit.h"

namespace warpbrot::deep {

// |Z_m|^2 - R^2 by m, where the two are so close that rounding would hide which is larger.
using EscapeTies = std::map<int, FloatExp64>;

class OrbitSource {
 public:
  // In the precision of c.
  OrbitSource(Formula formula, BigComplex c, double escape_radius)
      : orbit_(formula, std::move(c)), escape_radius_(escape_radius) {}

  // Z_1, then Z_2, and so on, rounded.
  FloatExp64 next();
  [[nodiscard]] const EscapeTies& ties() const { return ties_; }

 private:
  BigOrbit orbit_;
  double escape_radius_;
  int steps_ = 0;
  EscapeTies ties_;
};

}  // namespace warpbrot::deep
