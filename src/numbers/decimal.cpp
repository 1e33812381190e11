#include "numbers/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/error.h"
#include "base/text.h"

namespace warpbrot {
namespace {

constexpr std::int64_t max_exponent = 99'999'999;

std::string_view take_digits(std::string_view& rest) {
  const auto digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& rest, std::string_view any_of) {
  if (rest.empty() || any_of.find(rest.front()) == std::string_view::npos) return false;
  rest.remove_prefix(1);
  return true;
}

// Web pages and papers print minus as U+2212, and people paste from them.
std::string with_ascii_minus(std::string_view text) {
  return replaced(text, "\xe2\x88\x92", "-");
}

[[noreturn]] void reject(std::string_view text, std::string_view what) {
  const bool has_comma = text.find(',') != std::string_view::npos;
  throw InputError(fmt::format("{} must be a decimal number, not {}{}", what, in_quotes(text),
                               has_comma ? ": write a point for decimals, and no commas" : ""));
}

}  // namespace

Decimal::Decimal(std::string_view text, std::string_view what) : text_(with_ascii_minus(trimmed(text))) {
  std::string_view rest = text_;
  take(rest, "+-");
  const auto whole = take_digits(rest);
  const auto fraction = take(rest, ".") ? take_digits(rest) : std::string_view();
  if (whole.empty() && fraction.empty()) reject(text, what);

  std::int64_t power = 0;
  if (take(rest, "eE")) {
    const bool negative = rest.starts_with('-');
    take(rest, "+-");
    const auto digits = take_digits(rest);
    if (digits.empty()) reject(text, what);
    for (const char digit : digits) power = std::min(power * 10 + (digit - '0'), max_exponent + 1);
    if (power > max_exponent) {
      throw InputError(
          fmt::format("{} {} has an exponent past the limit of {}", what, in_quotes(text), max_exponent));
    }
    if (negative) power = -power;
  }
  if (!rest.empty()) reject(text, what);
  if (whole.size() + fraction.size() > max_digits) {
    throw InputError(fmt::format("{} has more digits than the limit of {}", what, max_digits));
  }

  const std::string digits = std::string(whole).append(fraction);
  const std::size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return;
  first_digit_ = digits[first];
  digits_ = static_cast<std::int64_t>(digits.find_last_not_of('0') - first + 1);
  exponent_ = power + static_cast<std::int64_t>(whole.size()) - static_cast<std::int64_t>(first) - 1;
}

bool Decimal::above_power_of_ten(std::int64_t power) const {
  if (is_zero() || exponent_ < power) return false;
  return exponent_ > power || digits_ > 1 || first_digit_ != '1';
}

Decimal Decimal::negated() const {
  if (is_zero()) return *this;
  return Decimal(text_.starts_with('-') ? text_.substr(1)
                                        : "-" + text_.substr(text_.starts_with('+') ? 1 : 0));
}

double Decimal::to_double() const {
  const char* const start = text_.data() + (text_.front() == '+' ? 1 : 0);
  double value = 0;
  if (std::from_chars(start, text_.data() + text_.size(), value).ec == std::errc()) return value;
  const double magnitude = exponent_ > 0 ? std::numeric_limits<double>::infinity() : 0.0;
  return is_positive() ? magnitude : -magnitude;
}

double parse_real(std::string_view text, std::string_view what, double low, double high) {
  const double value = Decimal(text, what).to_double();
  if (value < low || value > high) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", what, low, high, in_quotes(text)));
  }
  return value;
}

std::uint64_t parse_whole(std::string_view text, std::string_view what, std::uint64_t low,
                          std::uint64_t high) {
  const Decimal number(text, what);
  // Every limit in the program is below 2^53, where doubles hold whole numbers exactly.
  const double value = number.to_double();
  if (!number.is_whole() || value < static_cast<double>(low) || value > static_cast<double>(high)) {
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}, not {}", what, low, high, in_quotes(text)));
  }
  return static_cast<std::uint64_t>(value);
}

}  // namespace warpbrot
