#include "core/big_float.h"

#include <algorithm>
#include <cmath>

namespace warpbrot {

BigFloat::BigFloat(double value, Bits bits) {
  mpfr_init2(value_, bits);
  mpfr_set_d(value_, value, MPFR_RNDN);
}

BigFloat::BigFloat(const Decimal& value, Bits bits) : BigFloat(0.0, bits) {
  // MPFR accepts a point in every locale.
  mpfr_set_str(value_, value.text().c_str(), 10, MPFR_RNDN);
}

BigFloat::BigFloat(const BigFloat& other) : BigFloat(0.0, other.bits()) {
  mpfr_set(value_, other.value_, MPFR_RNDN);
}

BigFloat::BigFloat(BigFloat&& other) noexcept : BigFloat(0.0) {
  mpfr_swap(value_, other.value_);
}

BigFloat& BigFloat::operator=(BigFloat other) noexcept {
  mpfr_swap(value_, other.value_);
  return *this;
}

BigFloat::~BigFloat() {
  mpfr_clear(value_);
}

double BigFloat::log2() const {
  long exponent = 0;
  const double mantissa = mpfr_get_d_2exp(&exponent, value_, MPFR_RNDN);
  return std::log2(std::abs(mantissa)) + static_cast<double>(exponent);
}

BigFloat BigFloat::rounded() const {
  BigFloat result(0.0, bits());
  mpfr_rint(result.value_, value_, MPFR_RNDN);
  return result;
}

BigFloat BigFloat::apply(Operation operation, const BigFloat& a, const BigFloat& b) {
  BigFloat result(0.0, std::max(a.bits(), b.bits()));
  operation(result.value_, a.value_, b.value_, MPFR_RNDN);
  return result;
}

BigComplex unit_at_degrees(double degrees, BigFloat::Bits bits) {
  BigFloat pi(0.0, bits);
  mpfr_const_pi(pi.get(), MPFR_RNDN);
  const BigFloat radians = pi * std::remainder(degrees, 360.0) / 180.0;
  BigComplex unit{BigFloat(0.0, bits), BigFloat(0.0, bits)};
  mpfr_sin_cos(unit.im.get(), unit.re.get(), radians.get(), MPFR_RNDN);
  // Pi is cached for each thread, and would leak when the thread ends.
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return unit;
}

}  // namespace warpbrot
