// What a very deep reference asks of the hardware: steps of z^2 + c on digits.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "numbers/digits.h"

namespace warpbrot {

// Whether an orbit must pause at this value.
inline bool reaches(FloatExp<double> z, double radius) {
  const Complex<double> plain = unscaled(z);
  return plain.re * plain.re + plain.im * plain.im >= radius * radius;
}

// Made for one c. All steppers give the same digits, so they can take turns on one orbit.
class DigitStepper {
 public:
  DigitStepper() = default;
  DigitStepper(const DigitStepper&) = delete;
  DigitStepper& operator=(const DigitStepper&) = delete;
  virtual ~DigitStepper() = default;

  // Steps z, writes each new leading_value() to `values`, and returns how many there are. Only the last may
  // reach `radius`, which is at most 3. It may stop early, or take no step, where it cannot be sure of one.
  virtual std::size_t advance(Digits& z, std::span<FloatExp<double>> values, double radius) = 0;
};

// Makes a stepper on other hardware, or returns null while that is not ready.
using MakeDigitStepper = std::function<std::unique_ptr<DigitStepper>(const Digits& c)>;

}  // namespace warpbrot
