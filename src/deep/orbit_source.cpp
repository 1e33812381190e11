#include "deep/orbit_source.h"

namespace warpbrot::deep {

FloatExp64 OrbitSource::next() {
  orbit_.step();
  ++steps_;
  const BigComplex& exact = orbit_.z();
  const FloatExp64 z = to_floatexp(exact);
  const Complex<double> plain = unscaled(z);
  const double squared = plain.re * plain.re + plain.im * plain.im;
  if (std::abs(squared / (escape_radius_ * escape_radius_) - 1) < 0x1p-20) {
    const BigFloat radius(escape_radius_, 128);
    ties_[steps_] = to_floatexp({exact.re * exact.re - radius * radius + exact.im * exact.im, 0.0});
  }
  return z;
}

}  // namespace warpbrot::deep
