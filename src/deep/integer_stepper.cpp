// Kronecker substitution: with each digit in a limb of its own, the limbs of a product are the coefficients
// of the convolution.
#include <gmp.h>

#include <limits>

#include "deep/cpu_steppers.h"

namespace warpbrot::deep {
namespace {

// Coefficients can pass 53 bits.
using Coefficients = std::vector<long double>;
static_assert(GMP_NUMB_BITS == 64 && std::numeric_limits<long double>::digits >= 64);

// Of a x + b y, in two's complement.
std::vector<mp_limb_t> limbs_of(const Digits& z, int a, int b) {
  std::vector<mp_limb_t> limbs;
  std::int64_t limb = 0;
  for (int j = 0; j < z.shape.slots; ++j) {
    limb = static_cast<std::int64_t>(a * z.re[j] + b * z.im[j]) - (limb < 0 ? 1 : 0);
    limbs.push_back(limb);
  }
  return limbs;
}

// The digits of a b + c.
void multiply_add(const std::vector<mp_limb_t>& a, const std::vector<mp_limb_t>& b,
                  const std::vector<double>& c, DigitShape shape, std::vector<double>& digits) {
  std::vector<mp_limb_t> product(2 * a.size());
  mpn_mul_n(product.data(), a.data(), b.data(), shape.slots);
  Coefficients sum(shape.slots);
  for (int j = 0; j < shape.slots; ++j) {
    const int borrowed = j > 0 && static_cast<std::int64_t>(product[j - 1]) < 0 ? 1 : 0;
    sum[j] = static_cast<long double>(static_cast<std::int64_t>(product[j]) + borrowed) + c[j];
  }
  const long double radix = shape.radix();
  for (int j = 0; j < shape.digits(); ++j) {
    digits[j] = static_cast<double>(
        carried(carried(sum[j], sum[j + 1], radix), carried(sum[j + 1], sum[j + 2], radix), radix));
  }
}

class IntegerStepper final : public DigitStepper {
 public:
  explicit IntegerStepper(Digits c) : c_(std::move(c)) {}

  std::size_t advance(Digits& z, std::span<FloatExp<double>> values, double radius) override {
    std::size_t taken = 0;
    while (taken < values.size()) {
      const Digits before = z;
      multiply_add(limbs_of(before, 1, 1), limbs_of(before, 1, -1), c_.re, z.shape, z.re);
      multiply_add(limbs_of(before, 2, 0), limbs_of(before, 0, 1), c_.im, z.shape, z.im);
      if (reaches(values[taken++] = leading_value(z), radius)) break;
    }
    return taken;
  }

 private:
  Digits c_;
};

}  // namespace

std::unique_ptr<DigitStepper> make_integer_stepper(const Digits& c) {
  return std::make_unique<IntegerStepper>(c);
}

}  // namespace warpbrot::deep
