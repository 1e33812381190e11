#include "model/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace warpbrot {

bool show_one_set(const View& a, const View& b) {
  return a.family == b.family && a.power == b.power && a.julia_re == b.julia_re && a.julia_im == b.julia_im;
}

std::string set_name(Formula formula) {
  const char* const family = formula.family == Family::burning_ship ? "the Burning Ship"
                             : formula.family == Family::tricorn    ? "the Tricorn"
                                                                    : "the Mandelbrot set";
  const std::string power = formula.power == 2 ? "" : fmt::format(" of power {}", formula.power);
  if (!formula.is_julia) return family + power;
  return formula.family == Family::mandelbrot ? "a Julia set" + power
                                              : fmt::format("a Julia set of {}{}", family, power);
}

Range escape_radii_for(const View& view) {
  // Within |c|, an orbit could pass the radius and come back.
  const double parameter =
      view.formula().is_julia ? std::hypot(view.julia_re->to_double(), view.julia_im->to_double()) : 0;
  const double largest = std::floor(std::exp2(1.0 * limits::log2_radius_to_the_power / view.power));
  return {std::max(limits::escape_radius.low, parameter), std::min(limits::escape_radius.high, largest)};
}

void require_consistent(const View& view) {
  if (view.julia_re.has_value() != view.julia_im.has_value()) {
    throw InputError(
        fmt::format("a Julia set needs both parts of its parameter: julia-{} is missing ('none' for both "
                    "draws no Julia set)",
                    view.julia_re ? "im" : "re"));
  }
  const Range radii = escape_radii_for(view);
  if (radii.low > radii.high) {
    throw InputError(fmt::format("the Julia parameter is {:g} from 0, past the limit of {:g} for power {}",
                                 radii.low, radii.high, view.power));
  }
  if (view.escape_radius < radii.low) {
    throw InputError(
        fmt::format("the escape radius {} is too small for the Julia parameter, which is {} from 0: give at "
                    "least that",
                    view.escape_radius, radii.low));
  }
  if (view.escape_radius > radii.high) {
    throw InputError(fmt::format(
        "the escape radius {} is too large for power {}, whose limit is {}: set escape-radius lower",
        view.escape_radius, view.power, radii.high));
  }
  const int deepest = limits::julia_zoom_to_the_power_of_ten / view.power;
  if (view.julia_re && view.zoom.above_power_of_ten(deepest))
    throw InputError(
        fmt::format("the zoom is past the limit of 1e{} for {}", deepest, set_name(view.formula())));
}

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

int parse_power(std::string_view text, std::string_view what) {
  return static_cast<int>(parse_whole(text, what, 2, highest_power));
}

double parse_degrees(std::string_view text, std::string_view what) {
  return parse_real(text, what, limits::degrees.low, limits::degrees.high);
}

}  // namespace warpbrot
