// An owning MPFR number. A result has the larger precision of its operands.
#pragma once

#include <mpfr.h>

#include "numbers/complex.h"
#include "numbers/decimal.h"

namespace warpbrot {

class BigFloat {
 public:
  using Bits = mpfr_prec_t;

  // Implicit, so that formulas can mix in plain numbers.
  BigFloat(double value, Bits bits = 53);  // NOLINT(google-explicit-constructor)
  BigFloat(const Decimal& value, Bits bits);
  BigFloat(const BigFloat& other);
  BigFloat(BigFloat&& other) noexcept;
  BigFloat& operator=(BigFloat other) noexcept;
  ~BigFloat();

  [[nodiscard]] Bits bits() const { return mpfr_get_prec(value_); }
  [[nodiscard]] double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }
  // log2 of the magnitude, which fits a double when the number itself does not.
  [[nodiscard]] double log2() const;
  // The nearest whole number.
  [[nodiscard]] BigFloat rounded() const;
  [[nodiscard]] BigFloat with_bits(Bits bits) const;
  // Rounded to so many digits after the point, or to so many significant ones. Neither ends in zeros.
  [[nodiscard]] Decimal to_places(long places) const;
  [[nodiscard]] Decimal to_digits(long digits) const;

  friend BigFloat operator+(const BigFloat& a, const BigFloat& b) { return apply(mpfr_add, a, b); }
  friend BigFloat operator-(const BigFloat& a, const BigFloat& b) { return apply(mpfr_sub, a, b); }
  friend BigFloat operator*(const BigFloat& a, const BigFloat& b) { return apply(mpfr_mul, a, b); }
  friend BigFloat operator/(const BigFloat& a, const BigFloat& b) { return apply(mpfr_div, a, b); }
  friend BigFloat operator-(const BigFloat& a) { return a * -1.0; }
  // Rounds twice, which at this precision is of no account.
  friend BigFloat fused(const BigFloat& a, const BigFloat& b, const BigFloat& c) { return a * b + c; }

  [[nodiscard]] mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }

 private:
  using Operation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  static BigFloat apply(Operation operation, const BigFloat& a, const BigFloat& b);

  mpfr_t value_;
};

using BigComplex = Complex<BigFloat>;

// cos + i sin.
BigComplex unit_at_degrees(double degrees, BigFloat::Bits bits);

BigFloat power_of_two(double exponent);

}  // namespace warpbrot
