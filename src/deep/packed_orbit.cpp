#include "deep/packed_orbit.h"

#include <algorithm>

#include "base/tiling.h"

namespace warpbrot::deep {
namespace {

constexpr double unit = 0x1p52;
constexpr std::size_t most_bytes_in_a_step = 24;

// Seven bits to a byte, with the sign in the lowest.
void put(std::int64_t value, std::uint8_t*& to) {
  auto bits = static_cast<std::uint64_t>((value << 1) ^ (value >> 63));
  for (; bits >= 0x80; bits >>= 7) *to++ = static_cast<std::uint8_t>(bits | 0x80);
  *to++ = static_cast<std::uint8_t>(bits);
}

std::int64_t take(const std::uint8_t*& from) {
  std::uint64_t bits = *from & 0x7f;
  for (int shift = 7; *from++ >= 0x80; shift += 7) bits |= std::uint64_t{*from & 0x7fU} << shift;
  return static_cast<std::int64_t>(bits >> 1) ^ -static_cast<std::int64_t>(bits & 1);
}

// The parts of the value after `before`, which has this exponent, in units of their last place.
Complex<std::int64_t> predicted(FloatExp64 before, Complex<double> c, int exponent) {
  const Complex<Unfused> next = Mandelbrot::step(unfused(unscaled(before)), unfused(c));
  const double scale = scale_for<double>(52 - exponent);
  const auto part = [&](Unfused x) {
    const double scaled = x.value * scale;
    return std::abs(scaled) < 4 * unit ? static_cast<std::int64_t>(scaled) : 0;
  };
  return {part(next.re), part(next.im)};
}

}  // namespace

void PackedOrbit::append(std::span<const FloatExp64> values) {
  while (!values.empty()) {
    if (length_ % stretch_steps == 0) {
      stretches_.emplace_back();
      last_ = {};
    }
    const auto some =
        values.first(std::min<std::size_t>(values.size(), stretch_steps - length_ % stretch_steps));
    Stretch bytes(some.size() * most_bytes_in_a_step);
    std::uint8_t* to = bytes.data();
    FloatExp64 last = last_;
    for (const FloatExp64 value : some) {
      const Complex<std::int64_t> guess = predicted(last, c_, value.exponent);
      put(value.exponent - last.exponent, to);
      put(static_cast<std::int64_t>(value.re * unit) - guess.re, to);
      put(static_cast<std::int64_t>(value.im * unit) - guess.im, to);
      last = value;
    }
    last_ = last;
    stretches_.back().insert(stretches_.back().end(), bytes.data(), to);
    length_ += static_cast<int>(some.size());
    if (length_ % stretch_steps == 0) stretches_.back().shrink_to_fit();
    values = values.subspan(some.size());
  }
}

void PackedOrbit::cut_to(int length) {
  length_ = length;
  stretches_.resize(divide_up(length, stretch_steps));
}

std::vector<FloatExp64> PackedOrbit::unpack(int stretch) const {
  std::vector<FloatExp64> values(std::min(stretch_steps, length_ - stretch * stretch_steps));
  const std::uint8_t* from = stretches_[stretch].data();
  FloatExp64 last{};
  for (FloatExp64& value : values) {
    const int exponent = last.exponent + static_cast<int>(take(from));
    const Complex<std::int64_t> guess = predicted(last, c_, exponent);
    const auto re = static_cast<double>(guess.re + take(from));
    const auto im = static_cast<double>(guess.im + take(from));
    value = last = {re / unit, im / unit, exponent};
  }
  return values;
}

std::vector<FloatExp64> PackedOrbit::unpack(int first, int last) const {
  std::vector<FloatExp64> values;
  for (int stretch = (first - 1) / stretch_steps; stretch <= (last - 1) / stretch_steps; ++stretch) {
    const std::vector<FloatExp64> some = unpack(stretch);
    const int start = 1 + stretch * stretch_steps;
    values.insert(values.end(), some.begin() + std::max(first - start, 0),
                  some.begin() + std::min(last + 1 - start, stretch_steps));
  }
  return values;
}

}  // namespace warpbrot::deep
