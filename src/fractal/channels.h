// What a field can hold for each sample beside its count. Fields, engines and shading know the channels only
// from this list.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "numbers/portable.h"

namespace warpbrot {

// Each is a float.
enum class Channel {
  // Kernels compute these with the count, by fractal/trackers.h. They are 0 where the count is the limit.
  fraction,    // in [0, 1]; count + fraction is continuous across the plane when the radius is large
  distance_x,  // the way from the set to the sample, in pixels: to the right,
  distance_y,  // and up the screen
  // These take a second look at the orbit, by fractal/studies.h.
  texture,     // of an orbit that escapes, as fractal/texture.h says; else 0
  period,      // of the cycle that an interior orbit falls into; 0 if none was found
  multiplier,  // the length of that cycle's derivative, below 1
};
constexpr auto channel_names = std::to_array<std::string_view>(
    {"fraction", "distance_x", "distance_y", "texture", "period", "multiplier"});
constexpr int channel_count = channel_names.size();

// A set of them. The empty one asks for counts alone.
class Channels {
 public:
  constexpr Channels() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): one channel is a set
  constexpr Channels(Channel channel) : bits_(1U << static_cast<int>(channel)) {}
  static constexpr Channels all() { return Channels((1U << channel_count) - 1); }
  static constexpr Channels tracked() { return Channels((1U << static_cast<int>(Channel::texture)) - 1); }
  static constexpr Channels studied() { return Channels(all().bits_ & ~tracked().bits_); }

  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr bool has(Channels others) const { return (others.bits_ & ~bits_) == 0; }
  [[nodiscard]] constexpr bool has(int index) const { return has(static_cast<Channel>(index)); }
  [[nodiscard]] constexpr Channels with(Channels others) const { return Channels(bits_ | others.bits_); }
  [[nodiscard]] constexpr Channels among(Channels others) const { return Channels(bits_ & others.bits_); }
  // With the count.
  [[nodiscard]] constexpr double bytes_per_sample() const {
    return static_cast<double>(sizeof(std::uint64_t) + sizeof(float) * __builtin_popcount(bits_));
  }

  constexpr bool operator==(const Channels&) const = default;

 private:
  constexpr explicit Channels(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

constexpr Channels operator|(Channels a, Channels b) {
  return a.with(b);
}

constexpr Channels operator|(Channel a, Channel b) {
  return Channels(a).with(b);
}

constexpr Channels cycle_channels = Channel::period | Channel::multiplier;

// A count and a value for each channel: of one sample, or as the arrays of many.
template <typename Count, typename Value>
struct PerChannel {
  Count count{};
  std::array<Value, channel_count> values{};

  constexpr Value& operator[](Channel channel) { return values[static_cast<int>(channel)]; }
  constexpr const Value& operator[](Channel channel) const { return values[static_cast<int>(channel)]; }
  bool operator==(const PerChannel&) const = default;
};

using Sample = PerChannel<std::uint64_t, float>;

}  // namespace warpbrot
