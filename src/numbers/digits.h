// A complex number of thousands of bits, as a polynomial whose coefficients are its digits. Squaring it is a
// convolution of whole numbers, and carrying follows one fixed rule, so every method and every machine gets
// the same digits.
#pragma once

#include <vector>

#include "numbers/floatexp.h"

namespace warpbrot {

// Digit j has the weight radix^-j, so the first is the whole part. Digits are balanced: they lie between
// about -radix / 2 and radix / 2. That makes sums of their products small, and a small number start with
// zeros whatever its sign.
struct DigitShape {
  int slots = 0;  // 2^k or 3 x 2^k, and at least 192
  int digit_bits = 0;

  // The last slots stay 0. Their coefficients in a square only carry into the digits before them.
  static constexpr int guard = 4;

  [[nodiscard]] WARPBROT_SHARED int digits() const { return slots - guard; }
  [[nodiscard]] WARPBROT_SHARED double radix() const { return 1 << digit_bits; }
  [[nodiscard]] long fraction_bits() const { return long{digit_bits} * (digits() - 1); }
};

struct Digits {
  DigitShape shape;
  std::vector<double> re;
  std::vector<double> im;

  explicit Digits(DigitShape of) : shape(of), re(of.slots), im(of.slots) {}
};

// What `value` passes on to the digit before it.
template <typename T>
WARPBROT_SHARED T carry_of(T value, T radix) {
  return std::rint(value * (1 / radix));
}

// One pass of carrying, at one digit. Two passes bring coefficients down to digits.
template <typename T>
WARPBROT_SHARED T carried(T value, T next, T radix) {
  return value - carry_of(value, radix) * radix + carry_of(next, radix);
}

template <typename T>
WARPBROT_SHARED T digit_from(T coefficient, T next, T after_next, T radix) {
  return carried(carried(coefficient, next, radix), carried(next, after_next, radix), radix);
}

// Whether rounding a transform's result can be trusted to give the exact coefficient. A transform whose
// errors reached a half anywhere would leave thousands of its results further than this from a whole number.
WARPBROT_SHARED bool rounds_surely(double coefficient) {
  return static_cast<bool>(static_cast<int>(std::fabs(coefficient - std::rint(coefficient)) < 0.25) &
                           static_cast<int>(std::fabs(coefficient) < 0x1p49));
}

// The value of digits whose first that is not 0 is at `first`. Not normalised.
WARPBROT_SHARED FloatExp<double> leading_value(const double* re, const double* im, int first,
                                               DigitShape shape) {
  FloatExp<double> value{0, 0, -first * shape.digit_bits};
  for (int j = smaller(first + 4, shape.digits()) - 1; j >= first; --j) {
    value.re = value.re * (1 / shape.radix()) + re[j];
    value.im = value.im * (1 / shape.radix()) + im[j];
  }
  return value;
}

inline FloatExp<double> leading_value(const Digits& z) {
  int first = 0;
  while (first < z.shape.digits() && z.re[first] == 0 && z.im[first] == 0) ++first;
  return leading_value(z.re.data(), z.im.data(), first, z.shape);
}

}  // namespace warpbrot
