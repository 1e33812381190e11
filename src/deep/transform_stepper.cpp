// z^2 is one complex convolution of z's digits, so a step is one transform each way. It has two phases, which
// threads share: squaring the parts, two at a time, and then putting stretches of digits together from them.
#include <algorithm>
#include <bit>

#include "base/spin_barrier.h"
#include "base/thread_pool.h"
#include "deep/cpu_steppers.h"
#include "numbers/transform.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deep/transform_stepper.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::deep::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Up to `Most` doubles as one number. As in cpu/simd_number-inl.h, the shared maths can take in its operators
// only inside a function that is marked HWY_FLATTEN.
template <int Most>
struct Lanes {
  using Tag = hn::CappedTag<double, Most>;
  static constexpr int count = hn::MaxLanes(Tag());

  hn::Vec<Tag> all;

  [[nodiscard]] Lanes operator+(const Lanes& b) const { return {hn::Add(all, b.all)}; }
  [[nodiscard]] Lanes operator-(const Lanes& b) const { return {hn::Sub(all, b.all)}; }
  [[nodiscard]] Lanes operator*(const Lanes& b) const { return {hn::Mul(all, b.all)}; }

  static Complex<Lanes> of(Complex<double> a) { return {{hn::Set(Tag(), a.re)}, {hn::Set(Tag(), a.im)}}; }
};

// Whether these round once or twice is lost in rounding the result to whole numbers.
template <int Most>
Lanes<Most> fused(const Lanes<Most>& a, const Lanes<Most>& b, const Lanes<Most>& c) {
  return {hn::MulAdd(a.all, b.all, c.all)};
}

template <int Most>
Lanes<Most> neg_fused(const Lanes<Most>& a, const Lanes<Most>& b, const Lanes<Most>& c) {
  return {hn::NegMulAdd(a.all, b.all, c.all)};
}

using Widest = Lanes<8>;

// Complex numbers, stored part by part.
struct Row {
  double* re;
  double* im;

  [[nodiscard]] Row from(int i) const { return {re + i, im + i}; }

  template <typename L = Widest>
  [[nodiscard]] Complex<L> load(int i) const {
    return {{hn::LoadU(typename L::Tag(), re + i)}, {hn::LoadU(typename L::Tag(), im + i)}};
  }
  template <typename L>
  void store(int i, const Complex<L>& value) const {
    hn::StoreU(value.re.all, typename L::Tag(), re + i);
    hn::StoreU(value.im.all, typename L::Tag(), im + i);
  }
};

class RowStorage {
 public:
  // The gap keeps the two parts out of the same cache sets.
  explicit RowStorage(int size)
      : pitch_((size + 7) / 8 * 8 + 40), data_(hwy::AllocateAligned<double>(2 * pitch_)) {
    std::fill_n(data_.get(), 2 * pitch_, 0);
  }
  [[nodiscard]] Row row() const { return {data_.get(), data_.get() + pitch_}; }

 private:
  std::size_t pitch_;
  hwy::AlignedFreeUniquePtr<double[]> data_;  // NOLINT(modernize-avoid-c-arrays)
};

// Sums are formed for two vectors at once, which hides their latency.
constexpr int group = 2 * Widest::count;

struct Sums {
  Complex<Widest> first = Widest::of({});
  Complex<Widest> second = Widest::of({});

  void add(Row terms, Complex<double> factor) {
    first = times_plus(terms.load(0), Widest::of(factor), first);
    second = times_plus(terms.load(Widest::count), Widest::of(factor), second);
  }
};

// Splits or joins one block of four quarters.
template <bool Splits, typename L = Widest>
void pass(Row row, int quarter, const Twiddles<double>& twiddles) {
  const Twiddles<L> w{L::of(twiddles[0]), L::of(twiddles[1]), L::of(twiddles[2])};
  for (int i = 0; i < quarter; i += L::count) {
    const Quad<L> a{row.load<L>(i), row.load<L>(i + quarter), row.load<L>(i + 2 * quarter),
                    row.load<L>(i + 3 * quarter)};
    const Quad<L> b = Splits ? split_in_four(a, w) : joined_from_four(a, w);
    row.store(i, b[0]);
    row.store(i + quarter, b[1]);
    row.store(i + 2 * quarter, b[2]);
    row.store(i + 3 * quarter, b[3]);
  }
}

// Each lane has a block of four to itself.
void square_fours(Row row, const Twiddles<Widest>& w) {
  const Widest::Tag tag;
  Quad<Widest> a;
  hn::LoadInterleaved4(tag, row.re, a[0].re.all, a[1].re.all, a[2].re.all, a[3].re.all);
  hn::LoadInterleaved4(tag, row.im, a[0].im.all, a[1].im.all, a[2].im.all, a[3].im.all);
  a = squared_in_four(a, w);
  hn::StoreInterleaved4(a[0].re.all, a[1].re.all, a[2].re.all, a[3].re.all, tag, row.re);
  hn::StoreInterleaved4(a[0].im.all, a[1].im.all, a[2].im.all, a[3].im.all, tag, row.im);
}

class TransformStepper final : public DigitStepper {
 public:
  TransformStepper(const Digits& c, int threads)
      : c_(c),
        next_(c.shape),
        transform_(transform_for(2 * c.shape.slots, threads)),
        pairs_(transform_.parts / 2),
        pool_(std::min(threads, pairs_)),
        barrier_(pool_.size()) {
    for (int part = 0; part < transform_.parts; ++part) parts_.emplace_back(transform_.part_length);
    for (int thread = 0; thread < pool_.size(); ++thread) coefficients_.emplace_back(c.shape.slots + group);
    const int blocks = transform_.length() / 4;
    for (int power = 0; power < 3; ++power) {
      const Row row = last_twiddles_.emplace_back(blocks).row();
      for (int block = 0; block < blocks; ++block)
        row.store(block, Lanes<1>::of(twiddles_of(block, 4)[0][power]));
    }
  }

  std::size_t advance(Digits& z, std::span<FloatExp<double>> values, double radius) override {
    std::size_t taken = 0;
    unsure_ = false;
    pool_.for_each(pool_.size(), [&](std::size_t thread, int /*worker*/) {
      const std::size_t steps = take_part(static_cast<int>(thread), z, values, radius);
      if (thread == 0) taken = steps;
    });
    if (taken % 2 == 1) std::swap(z, next_);
    return taken;
  }

 private:
  // Folding into more parts costs more, so there are only as many as the threads need.
  static Transform transform_for(int length, int threads) {
    int part_length = 64;
    while (length % (8 * part_length) == 0 && length / (8 * part_length) >= std::max(threads, 2))
      part_length *= 4;
    return {length / part_length, part_length};
  }

  std::size_t take_part(int thread, Digits& z, std::span<FloatExp<double>> values, double radius) {
    const int groups = z.shape.slots / group;
    const int first = groups * thread / pool_.size() * group;
    const int end = groups * (thread + 1) / pool_.size() * group;
    Digits* from = &z;
    Digits* to = &next_;
    for (std::size_t step = 0; step < values.size(); ++step, std::swap(from, to)) {
      for (int pair = thread; pair < pairs_; pair += pool_.size())
        square_pair(pair, {from->re.data(), from->im.data()});
      barrier_.arrive_and_wait();
      if (!make_digits(first, end, coefficients_[thread].row(), *to)) unsure_ = true;
      barrier_.arrive_and_wait();
      if (unsure_) return step;
      const FloatExp<double> value = leading_value(*to);
      if (thread == 0) values[step] = value;
      if (reaches(value, radius)) return step + 1;
    }
    return values.size();
  }

  // The roots of two parts are opposite, so they share their products. Leaves the sum of their squares in the
  // first and the difference in the second.
  HWY_NOINLINE HWY_FLATTEN void square_pair(int pair, Row digits) const {
    const int length = transform_.part_length;
    const Row plus = parts_[pair].row();
    const Row minus = parts_[pair + pairs_].row();
    for (int at = 0; at < length; at += group) {
      Sums even;
      Sums odd;
      for (int q = 0, power = 0; q < pairs_; ++q, power = next_power(power, pair)) {
        if (q % 2 == 0)
          even.add(digits.from(q * length + at), transform_.roots[power]);
        else
          odd.add(digits.from(q * length + at), transform_.roots[power]);
      }
      plus.store(at, even.first + odd.first);
      minus.store(at, even.first - odd.first);
      plus.store(at + Widest::count, even.second + odd.second);
      minus.store(at + Widest::count, even.second - odd.second);
    }
    square_block(plus, pair, length);
    square_block(minus, pair + pairs_, length);
    for (int i = 0; i < length; i += Widest::count) {
      const Complex<Widest> a = plus.load(i);
      const Complex<Widest> b = minus.load(i);
      plus.store(i, a + b);
      minus.store(i, a - b);
    }
  }

  [[nodiscard]] int next_power(int power, int by) const {
    return power + by >= transform_.parts ? power + by - transform_.parts : power + by;
  }

  [[nodiscard]] const Twiddles<double>* twiddles_of(int block, int length) const {
    const int blocks = transform_.length() >> std::countr_zero(static_cast<unsigned>(length));
    return &transform_.twiddles[first_twiddles(blocks, transform_.parts) + block];
  }

  // Depth first, so that the later passes find their block in the cache.
  HWY_NOINLINE HWY_FLATTEN void square_block(Row row, int block, int length) const {
    if (length == 64) return square_64(row, block);
    pass<true>(row, length / 4, *twiddles_of(block, length));
    for (int k = 0; k < 4; ++k) square_block(row.from(k * length / 4), 4 * block + k, length / 4);
    pass<false>(row, length / 4, *twiddles_of(block, length));
  }

  void square_64(Row row, int block) const {
    const Twiddles<double>* const of_64 = twiddles_of(block, 64);
    const Twiddles<double>* const of_16 = twiddles_of(4 * block, 16);
    const std::array w{last_twiddles_[0].row().from(16 * block), last_twiddles_[1].row().from(16 * block),
                       last_twiddles_[2].row().from(16 * block)};
    pass<true>(row, 16, *of_64);
    for (int k = 0; k < 4; ++k) pass<true, Lanes<4>>(row.from(16 * k), 4, of_16[k]);
    for (int i = 0; i < 16; i += Widest::count)
      square_fours(row.from(4 * i), {w[0].load(i), w[1].load(i), w[2].load(i)});
    for (int k = 0; k < 4; ++k) pass<false, Lanes<4>>(row.from(16 * k), 4, of_16[k]);
    pass<false>(row, 16, *of_64);
  }

  // Digits `first` to `end` of z^2 + c. Returns whether they are sure.
  HWY_NOINLINE HWY_FLATTEN bool make_digits(int first, int end, Row coefficients, Digits& z) const {
    const int length = transform_.part_length;
    const Widest scale = Widest::of({1.0 / transform_.length(), 0}).re;
    // A digit takes carries from the coefficients after it.
    const int last = std::min(end + DigitShape::guard, z.shape.slots);
    for (int q = first / length, at = first; at < last; at += group, q += at == (q + 1) * length ? 1 : 0) {
      Sums sums;
      for (int pair = 0, power = 0; pair < pairs_; ++pair, power = next_power(power, q)) {
        const Complex<double> root = transform_.roots[power];
        sums.add(parts_[pair + q % 2 * pairs_].row().from(at - q * length), {root.re, -root.im});
      }
      coefficients.store<Widest>(at, {sums.first.re * scale, sums.first.im * scale});
      coefficients.store<Widest>(at + Widest::count, {sums.second.re * scale, sums.second.im * scale});
    }
    end = std::min(end, z.shape.digits());
    const bool re_is_sure = carry(coefficients.re, c_.re.data(), first, end, z.re.data());
    return carry(coefficients.im, c_.im.data(), first, end, z.im.data()) && re_is_sure;
  }

  bool carry(double* HWY_RESTRICT sums, const double* HWY_RESTRICT c, int first, int end,
             double* HWY_RESTRICT digits) const {
    const double radix = c_.shape.radix();
    std::int64_t unsure = 0;
    for (int j = first; j < end + DigitShape::guard; ++j) {
      unsure |= rounds_surely(sums[j]) ? 0 : 1;
      sums[j] = std::rint(sums[j]) + c[j];
    }
    for (int j = first; j <= end; ++j) sums[j] = carried(sums[j], sums[j + 1], radix);
    for (int j = first; j < end; ++j) digits[j] = carried(sums[j], sums[j + 1], radix);
    return unsure == 0;
  }

  Digits c_;
  Digits next_;
  Transform transform_;
  int pairs_;
  std::vector<RowStorage> parts_;
  std::vector<RowStorage> coefficients_;  // for each thread
  std::vector<RowStorage> last_twiddles_;
  ThreadPool pool_;
  std::atomic<bool> unsure_ = false;
  SpinBarrier barrier_;
};

DigitStepper* new_stepper(const Digits& c, int threads) {
  return new TransformStepper(c, threads);
}

}  // namespace warpbrot::deep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::deep {

HWY_EXPORT(new_stepper);

std::unique_ptr<DigitStepper> make_transform_stepper(const Digits& c, int threads) {
  return std::unique_ptr<DigitStepper>(HWY_DYNAMIC_DISPATCH(new_stepper)(c, threads));
}

}  // namespace warpbrot::deep
#endif
