// A number as the sum of two floats: about 46 bits, with no f64 operation. For GPUs whose f64 is slow.
#pragma once

#include <type_traits>

#include "numbers/portable.h"

namespace warpbrot {

struct FloatPair {
  float high;
  float low;

  FloatPair() = default;
  WARPBROT_SHARED constexpr FloatPair(float high_part, float low_part) : high(high_part), low(low_part) {}
  WARPBROT_SHARED constexpr explicit FloatPair(int value) : high(static_cast<float>(value)), low(0) {}
  constexpr explicit FloatPair(double value)
      : high(static_cast<float>(value)), low(static_cast<float>(value - high)) {}
  WARPBROT_SHARED explicit operator float() const { return high; }
};

// What is precise enough for a derivative, which only shades.
template <typename T>
using Rough = std::conditional_t<std::is_same_v<T, FloatPair>, float, T>;

WARPBROT_SHARED bool operator==(FloatPair a, FloatPair b) {
  return a.high == b.high && a.low == b.low;
}

WARPBROT_SHARED FloatPair operator-(FloatPair a) {
  return {-a.high, -a.low};
}

WARPBROT_SHARED FloatPair flipped_by(FloatPair value, float by) {
  return {flipped_by(value.high, by), flipped_by(value.low, by)};
}

WARPBROT_SHARED FloatPair magnitude(FloatPair value) {
  return flipped_by(value, value.high);
}

// Knuth's two-sum recovers what adding the high parts loses. The error is relative to the operands, not to
// the result, which is all that an orbit needs.
WARPBROT_SHARED FloatPair operator+(FloatPair a, FloatPair b) {
  const float sum = a.high + b.high;
  const float from_b = sum - a.high;
  const float rest = ((a.high - (sum - from_b)) + (b.high - from_b)) + (a.low + b.low);
  const float high = sum + rest;
  return {high, rest - (high - sum)};
}

WARPBROT_SHARED FloatPair operator-(FloatPair a, FloatPair b) {
  return a + -b;
}

// The low part may be a few times larger than after a sum.
WARPBROT_SHARED FloatPair operator*(FloatPair a, FloatPair b) {
  const float high = a.high * b.high;
  return {high, fused(a.low, b.high, fused(a.high, b.low, fused(a.high, b.high, -high)))};
}

// For a power of two.
WARPBROT_SHARED FloatPair operator*(FloatPair a, float scale) {
  return {a.high * scale, a.low * scale};
}

WARPBROT_SHARED FloatPair fused(FloatPair a, FloatPair b, FloatPair c) {
  return a * b + c;
}

}  // namespace warpbrot
