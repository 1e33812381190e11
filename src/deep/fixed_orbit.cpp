#include "deep/fixed_orbit.h"

namespace warpbrot::deep {
namespace {

class Integer {
 public:
  Integer() { mpz_init(value_); }
  Integer(const Integer&) = delete;
  Integer& operator=(const Integer&) = delete;
  ~Integer() { mpz_clear(value_); }

  mpz_ptr get() { return value_; }

 private:
  mpz_t value_;
};

// GMP reads and writes words of which the top bits, the nails, are left out.
constexpr std::size_t word = sizeof(std::int64_t);
constexpr int lowest_first = -1;

}  // namespace

std::vector<std::int64_t> to_balanced(const BigFloat& value, int count, int digit_bits, int first_bits) {
  BigFloat scaled = value;
  mpfr_mul_2si(scaled.get(), scaled.get(), first_bits + long{digit_bits} * (count - 1), MPFR_RNDN);
  Integer whole;
  mpfr_get_z(whole.get(), scaled.get(), MPFR_RNDN);
  std::vector<std::int64_t> plain(count + 1);
  mpz_export(plain.data(), nullptr, lowest_first, word, 0, 64 - digit_bits, whole.get());
  plain[count - 1] += plain[count] << digit_bits;

  std::vector<std::int64_t> digits(count);
  std::int64_t carry = 0;
  for (int j = count - 1; j >= 0; --j) {
    const std::int64_t digit = mpz_sgn(whole.get()) * plain[count - 1 - j] + carry;
    carry = j == 0 ? 0 : (digit + (std::int64_t{1} << (digit_bits - 1))) >> digit_bits;
    digits[j] = digit - (carry << digit_bits);
  }
  return digits;
}

BigFloat from_balanced(std::span<const std::int64_t> digits, int digit_bits, int first_bits) {
  const std::int64_t mask = (std::int64_t{1} << digit_bits) - 1;
  std::vector<std::int64_t> plain;
  std::int64_t carry = 0;
  for (std::size_t j = digits.size(); j-- > 0; carry >>= digit_bits)
    plain.push_back((carry += digits[j]) & mask);
  Integer below;
  mpz_import(below.get(), plain.size(), lowest_first, word, 0, 64 - digit_bits, plain.data());

  const auto bits = static_cast<BigFloat::Bits>(digits.size()) * digit_bits;
  BigFloat value(0.0, bits + 64);
  mpfr_set_si_2exp(value.get(), carry, bits, MPFR_RNDN);
  mpfr_add_z(value.get(), value.get(), below.get(), MPFR_RNDN);
  mpfr_mul_2si(value.get(), value.get(), digit_bits - first_bits - bits, MPFR_RNDN);
  return value;
}

}  // namespace warpbrot::deep
