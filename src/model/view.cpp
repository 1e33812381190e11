#include "model/view.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace warpbrot {

Decimal parse_coordinate(std::string_view text, std::string_view what) {
  Decimal value(text, what);
  if (value.above_power_of_ten(limits::far_power_of_ten)) {
    throw InputError(fmt::format("{} {} is past the limit of 1e{}; the whole set lies within 2 of 0", what,
                                 in_quotes(text), limits::far_power_of_ten));
  }
  return value;
}

Decimal parse_zoom(std::string_view text, std::string_view what) {
  Decimal value(text, what);
  if (!value.is_positive())
    throw InputError(fmt::format("{} must be above 0, not {}", what, in_quotes(text)));
  if (value.above_power_of_ten(limits::zoom_power_of_ten) ||
      value.below_power_of_ten(-limits::far_power_of_ten)) {
    throw InputError(fmt::format("{} {} is outside the limits of 1e-{} and 1e{}", what, in_quotes(text),
                                 limits::far_power_of_ten, limits::zoom_power_of_ten));
  }
  return value;
}

Size parse_size(std::string_view text, std::string_view what) {
  const std::string plain = replaced(lower_case(text), "\xc3\x97", "x");  // the multiplication sign
  const auto sides = split(plain, 'x');
  if (sides.size() != 2) {
    throw InputError(
        fmt::format("{} must be WIDTHxHEIGHT, such as 1920x1080, not {}", what, in_quotes(text)));
  }
  const auto side = [&](std::string_view part, std::string_view name) {
    return static_cast<int>(parse_whole(part, fmt::format("the {} in {}", name, what), 1, limits::side));
  };
  return {side(sides[0], "width"), side(sides[1], "height")};
}

std::uint64_t parse_iterations(std::string_view text, std::string_view what) {
  if (Decimal(text, what).to_double() > static_cast<double>(limits::iterations)) {
    throw InputError(fmt::format("{} {} is past the limit of 1e15", what, in_quotes(text)));
  }
  return parse_whole(text, what, 1, limits::iterations);
}

double parse_escape_radius(std::string_view text, std::string_view what) {
  return parse_real(text, what, limits::escape_radius.low, limits::escape_radius.high);
}

double parse_degrees(std::string_view text, std::string_view what) {
  return parse_real(text, what, limits::degrees.low, limits::degrees.high);
}

}  // namespace warpbrot
