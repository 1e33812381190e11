// A rounded orbit of z^2 + c in about three bytes a step, where its values take 24. Doubles nearly predict
// each value from the one before, so only the error of that prediction is stored. Nothing is lost.
#pragma once

#include <span>
#include <vector>

#include "deep/big_orbit.h"

namespace warpbrot::deep {

class PackedOrbit {
 public:
  // Stretch i holds Z from index 1 + i stretch_steps on, and unpacks without the others.
  static constexpr int stretch_steps = 1 << 14;
  using Stretch = std::vector<std::uint8_t>;

  explicit PackedOrbit(Complex<double> c) : c_(c) {}
  // From what stretches() gave.
  PackedOrbit(Complex<double> c, std::vector<Stretch> stretches, int length)
      : c_(c), stretches_(std::move(stretches)), length_(length) {}

  // Values as OrbitSource gives them.
  void append(std::span<const FloatExp64> values);
  // Nothing may be appended afterwards.
  void cut_to(int length);

  [[nodiscard]] int length() const { return length_; }
  [[nodiscard]] const std::vector<Stretch>& stretches() const { return stretches_; }
  [[nodiscard]] std::vector<FloatExp64> unpack(int stretch) const;
  // Z_first to Z_last.
  [[nodiscard]] std::vector<FloatExp64> unpack(int first, int last) const;

 private:
  Complex<double> c_;
  std::vector<Stretch> stretches_;
  int length_ = 0;
  FloatExp64 last_{};
};

}  // namespace warpbrot::deep
