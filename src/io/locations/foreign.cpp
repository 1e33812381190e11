#include "io/locations/foreign.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lines.h"
#include "numbers/big_float.h"

namespace warpbrot {
namespace {

std::optional<ForeignFormat> format_of_line(std::string_view line) {
  const char opening = line.front();
  const std::size_t start = line.find_first_not_of("([\"' \t");
  if (start == std::string_view::npos) return std::nullopt;
  line.remove_prefix(start);
  const std::string word = lower_case(line.substr(0, line.find_first_of(" \t:=.])\"'")));
  const std::size_t next = line.find_first_not_of(" \t\"'", word.size());
  const char mark = next == std::string_view::npos ? '\n' : line[next];

  if (opening == '(') {
    if (is_among(word, " initstate formula view maxiter angle julia plane palette filter "))
      return ForeignFormat::xpf;
  } else if (mark == ':') {
    if (is_among(word, " re im zoom iterations colors power fractaltype iterdiv imagewidth "))
      return ForeignFormat::kfr;
  } else if (mark == '=' || mark == '.' || mark == ']') {
    if (is_among(word, " program location bailout transform formula image real imag "))
      return ForeignFormat::f3_toml;
  }
  return std::nullopt;
}

// Mail and notes may stand between its entries, so no first line tells.
bool is_par(std::string_view text) {
  const std::size_t opening = text.find('{');
  if (opening == std::string_view::npos) return false;
  const std::string rest = lower_case(text.substr(opening));
  const auto has = [&](std::string_view key) {
    const std::size_t at = rest.find(key);
    return at != std::string::npos && std::string_view("{ \t\n").find(rest[at - 1]) != std::string_view::npos;
  };
  // Ultra Fractal's files look much the same.
  return std::ranges::any_of(std::array{"center-mag=", "corners=", "reset=", "type="}, has) &&
         !has("mapping:") && !has("gradient:");
}

}  // namespace

std::optional<ForeignFormat> foreign_format_of(std::string_view text) {
  if (is_par(text)) return ForeignFormat::par;
  for (Lines lines(text); lines.next();) {
    if (const auto format = format_of_line(lines.text())) return format;
  }
  return std::nullopt;
}

std::string without_paste_marks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t mark = 0;
    if (text.starts_with("```") && (plain.empty() || plain.back() == '\n')) {
      mark = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("\x1b[")) {
      const std::size_t end = text.find_first_not_of("0123456789;", 2);
      if (end != std::string_view::npos && text[end] == 'm') mark = end + 1;
    }
    if (mark == 0) plain += text.front();
    text.remove_prefix(std::max<std::size_t>(mark, 1));
  }
  return replaced(replaced(plain, "\xc2\xa0", " "), "\xe2\x88\x92", "-");
}

std::optional<Formula> formula_of(Folds folds, double power) {
  if (power != std::floor(power) || power < 2 || power > highest_power) return std::nullopt;
  const auto whole = static_cast<int>(power);
  // An even power is the same for -z.
  if (folds.neg_x && whole % 2 == 0) folds = {folds.abs_x, folds.abs_y, false, !folds.neg_y};
  for (const Family family : {Family::mandelbrot, Family::burning_ship, Family::tricorn}) {
    if (folds == folds_of(family)) return Formula{family, whole};
  }
  return std::nullopt;
}

Folds folds_of(Family family) {
  const bool is_ship = family == Family::burning_ship;
  return {is_ship, is_ship, false, family == Family::tricorn};
}

void set_stretch(View& view, double log2_factor, double degrees) {
  const double factor = power_of_two(std::clamp(log2_factor, -100.0, 100.0)).to_digits(13).to_double();
  if (factor < limits::stretch.low || factor > limits::stretch.high)
    throw InputError(
        fmt::format("its stretch of 2^{} is past the limit of {:g}", log2_factor, limits::stretch.high));
  view.stretch = factor;
  if (std::abs(degrees) > 360) degrees = std::remainder(degrees, 180);
  view.stretch_angle = factor == 1 ? 0 : std::round(degrees * 1e12) / 1e12 + 0.0;
}

void make_consistent(Place& place) {
  View& view = place.recipe.view;
  const Range radii = escape_radii_for(view);
  const double suitable = std::min(std::max(view.escape_radius, std::ceil(radii.low)), radii.high);
  if (view.escape_radius < radii.low || view.escape_radius > radii.high) {
    place.notes.push_back(fmt::format("the escape radius is {}, since {} does not suit {}", suitable,
                                      view.escape_radius, set_name(view.formula())));
    view.escape_radius = suitable;
  }
  require_consistent(view);
}

void require_no_julia(const View& view, std::string_view format) {
  if (view.formula().is_julia)
    throw InputError(
        fmt::format("a {} file cannot hold a Julia set; any picture that Warpbrot saves does", format));
}

void refuse_fractal(std::size_t line, std::string_view what) {
  throw InputError(on_line(line, fmt::format("it asks for {}; Warpbrot draws the Mandelbrot set, the Burning "
                                             "Ship and the Tricorn of powers 2 to {}, and their Julia sets",
                                             what, highest_power)));
}

void refuse_projection(std::size_t line, std::string_view what) {
  throw InputError(on_line(
      line, fmt::format("it asks for {}; Warpbrot only turns, mirrors and stretches the plane", what)));
}

}  // namespace warpbrot
