#include "numbers/big_float.h"

#include <algorithm>
#include <cmath>
#include <memory>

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

BigFloat BigFloat::with_bits(Bits bits) const {
  BigFloat result(0.0, bits);
  mpfr_set(result.value_, value_, MPFR_RNDN);
  return result;
}

Decimal BigFloat::to_places(long places) const {
  const double digits = std::floor(log2() * std::log10(2.0)) + 1 + static_cast<double>(places);
  return digits < 1 ? Decimal() : to_digits(static_cast<long>(digits));
}

Decimal BigFloat::to_digits(long digits) const {
  if (mpfr_zero_p(value_) != 0) return {};
  mpfr_exp_t point = 0;  // the value is 0.text x 10^point
  const std::unique_ptr<char, void (*)(char*)> printed(
      mpfr_get_str(nullptr, &point, 10, std::max(digits, 2L), value_, MPFR_RNDN), mpfr_free_str);
  const std::string sign = *printed == '-' ? "-" : "";
  std::string text(printed.get() + sign.size());
  text.erase(text.find_last_not_of('0') + 1);
  const bool plain = point > -8 && point <= 6;
  const std::string suffix = plain ? "" : "e" + std::to_string(point - 1);
  if (plain && point <= 0) return Decimal(sign + "0." + std::string(-point, '0') + text);
  const std::size_t whole = plain ? point : 1;
  text.resize(std::max(text.size(), whole), '0');
  if (text.size() > whole) text.insert(whole, ".");
  return Decimal(sign + text + suffix);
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

BigFloat power_of_two(double exponent) {
  BigFloat result(std::exp2(exponent - std::floor(exponent)));
  mpfr_mul_2si(result.get(), result.get(), static_cast<long>(std::floor(exponent)), MPFR_RNDN);
  return result;
}

}  // namespace warpbrot
