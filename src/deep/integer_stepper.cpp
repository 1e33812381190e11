// Kronecker substitution: with each digit in a limb of its own, the limbs of a product are the coefficients
// of the convolution.
#include <gmp.h>

#include <algorithm>
#include <limits>

#include "deep/cpu_steppers.h"

namespace warpbrot::deep {
namespace {

// Coefficients can pass 53 bits.
using Coefficients = std::vector<long double>;
static_assert(GMP_NUMB_BITS == 64 && std::numeric_limits<long double>::digits >= 64);

// One past the last digit that is not 0, of the first `among`.
int digits_in_use(const Digits& z, int among) {
  while (among > 0 && z.re[among - 1] == 0 && z.im[among - 1] == 0) --among;
  return among;
}

// Of a x + b y, in two's complement.
std::vector<mp_limb_t> limbs_of(const Digits& z, int a, int b, int count) {
  std::vector<mp_limb_t> limbs;
  std::int64_t limb = 0;
  for (int j = 0; j < count; ++j) {
    limb = static_cast<std::int64_t>(a * z.re[j] + b * z.im[j]) - (limb < 0 ? 1 : 0);
    limbs.push_back(limb);
  }
  return limbs;
}

// The digits of a b + c.
void multiply_add(const std::vector<mp_limb_t>& a, const std::vector<mp_limb_t>& b,
                  const std::vector<double>& c, long double radix, std::vector<double>& digits) {
  const auto count = static_cast<int>(a.size());
  std::vector<mp_limb_t> product(2 * a.size());
  mpn_mul_n(product.data(), a.data(), b.data(), count);
  Coefficients sum(count);
  for (int j = 0; j < count; ++j) {
    const int borrowed = j > 0 && static_cast<std::int64_t>(product[j - 1]) < 0 ? 1 : 0;
    sum[j] = static_cast<long double>(static_cast<std::int64_t>(product[j]) + borrowed) + c[j];
  }
  for (int j = 0; j < count - DigitShape::guard; ++j)
    digits[j] = static_cast<double>(digit_from(sum[j], sum[j + 1], sum[j + 2], radix));
}

class IntegerStepper final : public DigitStepper {
 public:
  IntegerStepper(Digits c, int most_digits)
      : c_(std::move(c)), digits_of_c_(digits_in_use(c_, c_.shape.slots)), most_digits_(most_digits) {}

  std::size_t advance(Digits& z, std::span<FloatExp<double>> values, double radius) override {
    std::size_t taken = 0;
    for (int slots = z.shape.slots; taken < values.size();) {
      const int digits = std::max(2 * digits_in_use(z, slots), digits_of_c_);
      if (digits > most_digits_) break;
      slots = std::min(digits + DigitShape::guard, z.shape.slots);
      const std::vector<mp_limb_t> sum = limbs_of(z, 1, 1, slots);
      const std::vector<mp_limb_t> difference = limbs_of(z, 1, -1, slots);
      multiply_add(limbs_of(z, 2, 0, slots), limbs_of(z, 0, 1, slots), c_.im, z.shape.radix(), z.im);
      multiply_add(sum, difference, c_.re, z.shape.radix(), z.re);
      if (reaches(values[taken++] = leading_value(z), radius)) break;
    }
    return taken;
  }

 private:
  Digits c_;
  int digits_of_c_;
  int most_digits_;
};

}  // namespace

std::unique_ptr<DigitStepper> make_integer_stepper(const Digits& c, int most_digits) {
  return std::make_unique<IntegerStepper>(c, most_digits);
}

}  // namespace warpbrot::deep
