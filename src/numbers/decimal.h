// Numbers as users type them, whatever the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbrot {

// Decimal text of any length, kept exactly as it was given.
class Decimal {
 public:
  static constexpr std::size_t max_digits = 2'000'000;

  Decimal() = default;
  // Throws InputError, naming the value as `what`.
  explicit Decimal(std::string_view text, std::string_view what = "a number");

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool is_zero() const { return digits_ == 0; }
  [[nodiscard]] bool is_positive() const { return !is_zero() && text_.front() != '-'; }
  [[nodiscard]] bool is_whole() const { return is_zero() || exponent_ + 1 >= digits_; }
  // Whether the magnitude is above, or below, 10^power.
  [[nodiscard]] bool above_power_of_ten(std::int64_t power) const;
  [[nodiscard]] bool below_power_of_ten(std::int64_t power) const { return is_zero() || exponent_ < power; }
  [[nodiscard]] Decimal negated() const;
  // The nearest double: infinite or zero when out of range.
  [[nodiscard]] double to_double() const;

  bool operator==(const Decimal& other) const { return text_ == other.text_; }

 private:
  std::string text_ = "0";
  std::int64_t digits_ = 0;    // from the first non-zero digit to the last
  std::int64_t exponent_ = 0;  // the power of ten of the first non-zero digit
  char first_digit_ = '0';
};

// Both throw InputError unless the value lies in [low, high]. "1e6" is a whole number.
double parse_real(std::string_view text, std::string_view what, double low, double high);
std::uint64_t parse_whole(std::string_view text, std::string_view what, std::uint64_t low,
                          std::uint64_t high);

}  // namespace warpbrot
