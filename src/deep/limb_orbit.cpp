// A number is a few signed limbs, most significant first, and limb i has the weight 2^(-58 (i + 1)). With six
// bits to spare in each, sums need no carries, and a column of products adds up in 128 bits. Only the columns
// that reach the result are computed, which is half of them.
#include <algorithm>
#include <array>

#include "deep/fixed_orbit.h"

namespace warpbrot::deep {
namespace {

constexpr int limb_bits = 58;
constexpr int most_limbs = most_limb_bits / limb_bits;
constexpr int most_unrolled_limbs = 10;

__extension__ using Column = __int128;

// Keeps the balanced low limb of `sum`, and leaves the carry there.
std::int64_t take_limb(Column& sum) {
  constexpr std::int64_t half = std::int64_t{1} << (limb_bits - 1);
  sum += half;
  const std::int64_t limb = (static_cast<std::int64_t>(sum) & (2 * half - 1)) - half;
  sum >>= limb_bits;
  return limb;
}

// Limbs is their number, or 0 if that is known only at run time.
template <int Limbs>
class LimbOrbit final : public FixedOrbit {
 public:
  LimbOrbit(const BigComplex& c, int limbs) : limbs_(limbs) {
    std::ranges::copy(to_balanced(c.re, limbs, limb_bits, limb_bits), c_.re.begin());
    std::ranges::copy(to_balanced(c.im, limbs, limb_bits, limb_bits), c_.im.begin());
  }

  std::size_t advance(std::span<FloatExp64> values, double radius) override {
    std::size_t taken = 0;
    while (taken < values.size()) {
      step();
      if (reaches(values[taken++] = leading_value(), radius)) break;
    }
    return taken;
  }

  [[nodiscard]] BigComplex z() const override {
    return {from_balanced(std::span(z_.re).first(limbs()), limb_bits, limb_bits),
            from_balanced(std::span(z_.im).first(limbs()), limb_bits, limb_bits)};
  }

 private:
  // One more than it needs, which stays 0.
  using Number = std::array<std::int64_t, (Limbs > 0 ? Limbs : most_limbs) + 1>;

  [[nodiscard]] int limbs() const { return Limbs > 0 ? Limbs : limbs_; }

  // (x + y)(x - y) + i 2x y + c. Column k has the weight of limb k + 1.
  void step() {
    Number sum, difference, twice;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int i = 0; i < limbs(); ++i) {
      sum[i] = z_.re[i] + z_.im[i];
      difference[i] = z_.re[i] - z_.im[i];
      twice[i] = 2 * z_.re[i];
    }
    Column re = 0;
    Column im = 0;
    if constexpr (Limbs > 0) {
#pragma GCC unroll 10
      for (int k = Limbs - 1; k >= 0; --k) add_column(k, sum, difference, twice, re, im);
    } else {
      for (int k = limbs_ - 1; k >= 0; --k) add_column(k, sum, difference, twice, re, im);
    }
    z_.re[0] = static_cast<std::int64_t>(re) + c_.re[0];
    z_.im[0] = static_cast<std::int64_t>(im) + c_.im[0];
    z_.re[limbs()] = z_.im[limbs()] = 0;
  }

  WARPBROT_SHARED void add_column(int k, const Number& sum, const Number& difference, const Number& twice,
                                  Column& re, Column& im) {
#pragma GCC unroll 10
    for (int i = 0; i <= k; ++i) {
      re += Column{sum[i]} * difference[k - i];
      im += Column{twice[i]} * z_.im[k - i];
    }
    z_.re[k + 1] = take_limb(re += c_.re[k + 1]);
    z_.im[k + 1] = take_limb(im += c_.im[k + 1]);
  }

  [[nodiscard]] FloatExp64 leading_value() const {
    int first = 0;
    while (first + 1 < limbs() && z_.re[first] == 0 && z_.im[first] == 0) ++first;
    const auto part = [first](const Number& number) {
      return static_cast<double>(number[first]) + static_cast<double>(number[first + 1]) * 0x1p-58;
    };
    return {part(z_.re), part(z_.im), -limb_bits * (first + 1)};
  }

  int limbs_;
  Complex<Number> c_{};
  Complex<Number> z_{};
};

template <int Limbs = 2>
std::unique_ptr<FixedOrbit> make_with(const BigComplex& c, int limbs) {
  if constexpr (Limbs > most_unrolled_limbs) {
    return std::make_unique<LimbOrbit<0>>(c, limbs);
  } else {
    return limbs == Limbs ? std::make_unique<LimbOrbit<Limbs>>(c, limbs) : make_with<Limbs + 1>(c, limbs);
  }
}

}  // namespace

BigFloat::Bits limb_bits_for(BigFloat::Bits wanted) {
  return (wanted + limb_bits - 1) / limb_bits * limb_bits;
}

std::unique_ptr<FixedOrbit> make_limb_orbit(const BigComplex& c) {
  return make_with(c, static_cast<int>(limb_bits_for(c.re.bits()) / limb_bits));
}

}  // namespace warpbrot::deep
