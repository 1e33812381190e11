#include "cpu/processor.h"

#include <fstream>

#include "base/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/processor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

template <typename T>
double burn_as(int rounds) {
  constexpr int chains = 12;
  volatile T opaque = T(0.999);
  const Vector<T> factor = splat<T>(opaque);
  std::array<Vector<T>, chains> values;
  for (int k = 0; k < chains; ++k) values[k] = splat(static_cast<T>(k));
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (int k = 0; k < chains; ++k) values[k] = mul_add(values[k], factor, factor);
  }
  Vector<T> sum = factor;
  for (const Vector<T>& value : values) sum = hn::Add(sum, value);
  opaque = hn::GetLane(hn::SumOfLanes(Tag<T>(), sum));
  return static_cast<double>(rounds) * chains * lanes<T>;
}

double burn(Precision precision, int rounds) {
  return runs_on_floats(precision) ? burn_as<float>(rounds) : burn_as<double>(rounds);
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(burn);
HWY_EXPORT(target_name);

std::string processor_name() {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    if (line.starts_with("model name")) return std::string(trimmed(split(line, ':').back()));
  }
  return "unnamed CPU";
}

std::string simd_target() {
  const std::string name = HWY_DYNAMIC_DISPATCH(target_name)();
  return name.starts_with("AVX3") ? "AVX-512" : name;
}

double burn_fmas(Precision precision, int rounds) {
  return HWY_DYNAMIC_DISPATCH(burn)(precision, rounds);
}

}  // namespace warpbrot::cpu
#endif
