// Produces an orbit of z^2 + c in full precision, by the fastest means. It does not know where the orbit
// should end.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "deep/fixed_orbit.h"

namespace warpbrot::deep {

// |Z_m|^2 - R^2 by m, where the two are so close that rounding would hide which is larger.
using EscapeTies = std::map<int, FloatExp64>;

// Adds the exact value's, if the rounded one is that close.
void note_tie(EscapeTies& ties, int m, FloatExp64 rounded, const std::function<BigComplex()>& exact,
              double escape_radius);

class OrbitSource {
 public:
  // The most bits after the point that cost no more than those `wanted`.
  static BigFloat::Bits bits_for(BigFloat::Bits wanted);

  // In the precision of c.
  OrbitSource(BigComplex c, double escape_radius, const Resources& resources);

  // The values after those that it gave last, from Z_1 on: a few milliseconds' worth, and at most `most`.
  // They are normalised, and both parts are multiples of 2^-52.
  void next(std::uint64_t most, std::vector<FloatExp64>& values);
  // The last value that it gave, in full.
  [[nodiscard]] BigComplex z() const { return fixed_ ? fixed_->z() : floating_->z(); }
  [[nodiscard]] const EscapeTies& ties() const { return ties_; }

 private:
  BigComplex c_;
  double escape_radius_;
  // One of the two. MPFR takes over for the last few steps of an orbit that escapes.
  std::unique_ptr<FixedOrbit> fixed_;
  std::optional<BigOrbit> floating_;
  std::size_t batch_ = 4;
  std::uint64_t steps_ = 0;
  EscapeTies ties_;
};

}  // namespace warpbrot::deep
