// The few primitives that per-pixel code needs, written so that host and device round alike.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define WARPBROT_SHARED __host__ __device__ __forceinline__
#else
// Forced inlining lets a caller built for AVX2 or AVX-512 turn fma() into one instruction.
#define WARPBROT_SHARED inline __attribute__((always_inline))
#endif

// Before a loop whose arrays do not overlap, so that it vectorises.
#ifdef __clang__
#define WARPBROT_NO_OVERLAP
#else
#define WARPBROT_NO_OVERLAP _Pragma("GCC ivdep")
#endif

// Before a loop of a few rounds, known at compile time.
#ifdef __CUDA_ARCH__
#define WARPBROT_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define WARPBROT_UNROLLED
#else
#define WARPBROT_UNROLLED _Pragma("GCC unroll 16")
#endif

namespace warpbrot {

// The build forbids implicit contraction, so these are the only fused operations.
WARPBROT_SHARED float fused(float a, float b, float c) {
  return ::fmaf(a, b, c);
}

WARPBROT_SHARED double fused(double a, double b, double c) {
  return ::fma(a, b, c);
}

template <typename To, typename From>
WARPBROT_SHARED To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// `value`, negated if the sign bit of `by` is set.
WARPBROT_SHARED float flipped_by(float value, float by) {
  return same_bits<float>(same_bits<std::uint32_t>(value) ^ (same_bits<std::uint32_t>(by) & 1U << 31));
}

WARPBROT_SHARED double flipped_by(double value, double by) {
  return same_bits<double>(same_bits<std::uint64_t>(value) ^
                           (same_bits<std::uint64_t>(by) & std::uint64_t{1} << 63));
}

WARPBROT_SHARED float magnitude(float value) {
  return ::fabsf(value);
}

WARPBROT_SHARED double magnitude(double value) {
  return ::fabs(value);
}

// Written as selects so that loops over it vectorise. NaN becomes `low`.
WARPBROT_SHARED float clamped(float value, float low, float high) {
  const float raised = value > low ? value : low;
  return raised < high ? raised : high;
}

// log2 of a positive number, to about 1e-7. The C library's and CUDA's differ in the last bit,
// which would make the back ends disagree about colours.
WARPBROT_SHARED float portable_log2(float value) {
  constexpr std::uint32_t sqrt_half_bits = 0x3f3504f3;
  const auto bits = same_bits<std::uint32_t>(value);
  const std::int32_t exponent = static_cast<std::int32_t>(bits - sqrt_half_bits) >> 23;
  const auto mantissa = same_bits<float>(bits - (static_cast<std::uint32_t>(exponent) << 23));
  // ln m = 2 atanh t = 2 (t + t^3/3 + t^5/5 + ...)
  const float t = (mantissa - 1.0F) / (mantissa + 1.0F);
  const float t2 = t * t;
  const float series = fused(fused(fused(1.0F / 7, t2, 1.0F / 5), t2, 1.0F / 3), t2, 1.0F);
  return fused(2.88539008F * t, series, static_cast<float>(exponent));
}

// The same to about 1e-14, for counts whose last digits matter.
WARPBROT_SHARED double portable_log2(double value) {
  constexpr std::uint32_t sqrt_half_bits = 0x3fe6a09e;
  const auto bits = same_bits<std::uint64_t>(value);
  const std::int32_t exponent =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(bits >> 32) - sqrt_half_bits) >> 20;
  const auto mantissa = same_bits<double>(bits - (std::uint64_t{static_cast<std::uint32_t>(exponent)} << 52));
  const double t = (mantissa - 1) / (mantissa + 1);
  double series = 1.0 / 15;
  WARPBROT_UNROLLED
  for (int power = 13; power > 0; power -= 2) series = fused(series, t * t, 1.0 / power);
  return fused(2.8853900817779268 * t, series, static_cast<double>(exponent));
}

// The cube root of a positive number: a third of its exponent, and two rounds of Halley's method.
WARPBROT_SHARED double portable_cbrt(double value) {
  const auto top = static_cast<std::uint32_t>(same_bits<std::uint64_t>(value) >> 32);
  auto root = same_bits<double>(std::uint64_t{top / 3 + 0x2a9f7893} << 32);
  WARPBROT_UNROLLED
  for (int round = 0; round < 2; ++round) {
    const double cube = root * root * root;
    root *= fused(2.0, value, cube) / fused(2.0, cube, value);
  }
  return root;
}

}  // namespace warpbrot
