// What a reference's derivatives tell about the pixels round it. It is all gathered in one pass.
#pragma once

#include <array>

#include "deep/big_orbit.h"

namespace warpbrot::deep {

// An orbit's first `steps` steps, as one map: from z near 0 they lead to about end + by_first z^2 + by_c dc.
// Where `end` is near 0 too, that is z^2 + c again at another scale, which is why there are minibrots.
struct Lap {
  std::uint64_t steps = 0;
  FloatExp64 end = floatexp_zero;
  FloatExp64 by_first = floatexp_one;  // the derivative of Z_steps by Z_1
  FloatExp64 by_c = floatexp_zero;
  // Over the steps before the last: the sum of |by_first / Z|, and the most that by_c's exponent has passed
  // by_first's. They bound what the map leaves out.
  FloatExp64 bend = floatexp_zero;
  int lead_of_c = 0;

  void take(FloatExp64 z, int power = 2) {
    const FloatExp64 slope = slope_of_power(end, power);
    if (steps++ > 0) {
      // Both are normalised, so the quotient of their lengths is under 3.
      bend = bend + FloatExp64{3, 0, by_first.exponent - end.exponent};
      lead_of_c = larger(lead_of_c, by_c.exponent - by_first.exponent);
      by_first = normalised(product(slope, by_first));
    }
    by_c = normalised(product(slope, by_c) + floatexp_one);
    end = z;
  }
};

// A skipped step drops dz / 2Z of dz, and dz is about by_c dc. Those shares add up. In most places they grow
// so fast that the last few are all that count, but in a nearly neutral passage, such as the channel beside a
// cusp, a million of them have one size and one sign. So they are summed by size, and a step's crowding is
// how many like it have gone before, less those that cancelled.
class Crowding {
 public:
  // Returns log2 of it, rounded down.
  int after(const Lap& lap) {
    const FloatExp64 z = lap.end;
    const double squared = std::max(1.0, z.re * z.re + z.im * z.im);
    const FloatExp64 share = normalised(product(lap.by_c, {z.re / squared, -z.im / squared, -z.exponent}));
    FloatExp64& sum = sums_[static_cast<unsigned>(share.exponent) % sums_.size()];
    if (sum.exponent != share.exponent) sum = {0, 0, share.exponent};
    sum.re += share.re;
    sum.im += share.im;
    return (leading_bits(sum.re, sum.im) >> Leading<double>::fraction_bits) - Leading<double>::bias;
  }

 private:
  std::array<FloatExp64, 1024> sums_{};
};

}  // namespace warpbrot::deep
