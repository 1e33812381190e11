#include "io/locations/par.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>

#include "base/lines.h"
#include "io/locations/foreign.h"
#include "io/locations/par_entries.h"
#include "io/palettes/fractint_colours.h"
#include "numbers/big_float.h"

namespace warpbrot {
namespace {

// It takes every screen for this shape.
constexpr Size fractint_screen{1024, 768};
constexpr double fractint_aspect = 1.0 * fractint_screen.width / fractint_screen.height;

struct FractintType {
  std::string_view name;
  Formula formula;  // with power 0 if that is its third parameter
  std::string_view usual_parameters;
  std::string_view usual_corners;
};

constexpr std::array<FractintType, 7> fractint_types{{
    {"mandel", {Family::mandelbrot, 2, false}, "0/0", "-2.5/1.5/-1.5/1.5"},
    {"julia", {Family::mandelbrot, 2, true}, "0.3/0.6", "-2/2/-1.5/1.5"},
    {"mandel4", {Family::mandelbrot, 4, false}, "0/0", "-2/2/-1.5/1.5"},
    {"julia4", {Family::mandelbrot, 4, true}, "0.6/0.55", "-2/2/-1.5/1.5"},
    {"manzpower", {Family::mandelbrot, 0, false}, "0/0/2/0", "-2/2/-1.5/1.5"},
    {"julzpower", {Family::mandelbrot, 0, true}, "0.3/0.6/2/0", "-2/2/-1.5/1.5"},
    {"burning-ship", {Family::burning_ship, 0, false}, "0/0/2/0", "-2.5/1.5/-1.2/1.8"},
}};

ParValue value_or(const ParEntry& entry, std::string_view key, std::string_view usual) {
  const auto found = entry.find(key);
  return found != entry.end() && !found->second.text.empty() ? found->second
                                                             : ParValue{std::string(usual), 1};
}

// The numbers between its slashes. Those that it leaves out, after the `fewest`, are the `usual` ones.
std::vector<Decimal> numbers_of(const ParValue& value, std::string_view key, std::size_t fewest,
                                std::string_view usual) {
  return at_line(value.line, [&] {
    const std::vector<std::string_view> given = split(value.text, '/');
    if (given.size() < fewest)
      throw InputError(
          fmt::format("{} takes at least {} numbers, not {}", key, fewest, in_quotes(value.text)));
    std::vector<Decimal> numbers;
    for (const std::string_view part : split(usual, '/')) {
      const std::size_t i = numbers.size();
      numbers.emplace_back(i < fewest || (i < given.size() && !given[i].empty()) ? given[i] : part, key);
    }
    return numbers;
  });
}

const FractintType& read_fractint_type(const ParEntry& entry, View& view) {
  const ParValue name = value_or(entry, "type", "mandel");
  // Old files name the floating-point forms apart.
  const std::string plain = lower_case(name.text);
  const FractintType* const type =
      find_named(fractint_types, plain.substr(0, plain.size() - (plain.ends_with("fp") ? 2 : 0)));
  if (type == nullptr) {
    const std::string formula = value_or(entry, "formulaname", "").text;
    refuse_fractal(name.line, formula.empty() ? "the type " + in_quotes(name.text)
                                              : "the formula " + in_quotes(formula));
  }
  const ParValue given = value_or(entry, "params", type->usual_parameters);
  const std::vector<Decimal> parameters = numbers_of(given, "params", 0, type->usual_parameters);
  view.family = type->formula.family;
  view.power = type->formula.power;
  if (view.power == 0) {
    const auto formula = formula_of({}, parameters[2].to_double());
    if (!parameters[3].is_zero()) refuse_fractal(given.line, "a complex power");
    if (!formula) refuse_fractal(given.line, "power " + in_quotes(parameters[2].text()));
    view.power = formula->power;
  }
  if (type->formula.is_julia) {
    at_line(given.line, [&] {
      view.julia_re = parse_coordinate(parameters[0].text(), "params");
      view.julia_im = parse_coordinate(parameters[1].text(), "params");
    });
  } else if (!parameters[0].is_zero() || !parameters[1].is_zero()) {
    refuse_fractal(given.line, "a starting value other than 0 (params)");
  }
  if (const ParValue start = value_or(entry, "initorbit", "pixel");
      lower_case(start.text) != "pixel" && !type->formula.is_julia)
    refuse_fractal(start.line, "another starting value (initorbit)");
  if (const ParValue invert = value_or(entry, "invert", "0");
      !numbers_of(invert, "invert", 0, "0")[0].is_zero())
    refuse_projection(invert.line, "an inversion");
  return *type;
}

// The ways from the centre to the screen's right edge and to its top, in some unit.
struct Screen {
  BigFloat unit;
  std::complex<double> right;
  std::complex<double> up;
};

double radians_of(const Decimal& degrees) {
  return std::remainder(parse_degrees(degrees.text(), "an angle"), 360) * std::numbers::pi / 180;
}

Screen screen_by_centre(const ParValue& value, View& view) {
  const std::vector<Decimal> numbers = numbers_of(value, "center-mag", 3, "0/0/1/1/0/0");
  return at_line(value.line, [&]() -> Screen {
    view.re = parse_coordinate(numbers[0].text(), "center-mag");
    view.im = parse_coordinate(numbers[1].text(), "center-mag");
    const BigFloat magnification(parse_zoom(numbers[2].text(), "the magnification"), 128);
    const double across =
        numbers[3].is_zero() ? 1 : parse_real(numbers[3].text(), "the x factor", -1e12, 1e12);
    const std::complex<double> turn = std::polar(1.0, -radians_of(numbers[4]));
    return {1.0 / magnification, fractint_aspect / across * turn,
            std::complex(std::tan(radians_of(numbers[5])), 1.0) * turn};
  });
}

// They are left, right, bottom and top, and then the bottom left corner of a screen that is turned.
Screen screen_by_corners(const ParValue& value, View& view) {
  std::vector<Decimal> numbers = numbers_of(value, "corners", 4, "0/0/0/0");
  numbers =
      numbers_of(value, "corners", 4, fmt::format("0/0/0/0/{}/{}", numbers[0].text(), numbers[2].text()));
  const auto digits = static_cast<long>(std::min(value.text.size(), Decimal::max_digits / 2) + 20);
  return at_line(value.line, [&]() -> Screen {
    const auto at = [&](int i) {
      return BigFloat(parse_coordinate(numbers[i].text(), "corners"), 4 * digits + 64);
    };
    view.re = parse_coordinate(((at(0) + at(1)) * 0.5).to_digits(digits).text(), "the centre");
    view.im = parse_coordinate(((at(2) + at(3)) * 0.5).to_digits(digits).text(), "the centre");
    const BigComplex right{at(1) - at(4), at(2) - at(5)};
    const BigComplex up{at(0) - at(4), at(3) - at(5)};
    const BigFloat unit = power_of_two(std::floor(std::max({up.re.log2(), up.im.log2(), -1e7})));
    const auto in_units = [&](const BigComplex& side) {
      return std::complex((side.re / unit).to_double(), (side.im / unit).to_double());
    };
    return {unit * 0.5, in_units(right), in_units(up)};
  });
}

// Any parallelogram is a zoom, a turn, perhaps a flip, and a stretch.
void frame(const Screen& screen, View& view) {
  // The point at v on the screen is at straight v + mirrored conj(v).
  const std::complex<double> across = screen.right / fractint_aspect;
  const std::complex<double> turned_up = screen.up * std::complex(0.0, 1.0);
  const std::complex<double> straight = (across - turned_up) / 2.0;
  const std::complex<double> mirrored = (across + turned_up) / 2.0;
  const double longer = std::abs(straight) + std::abs(mirrored);
  const double shorter = std::abs(std::abs(straight) - std::abs(mirrored));
  if (!(shorter > 0) || !std::isfinite(longer)) throw InputError("its view has no area");
  constexpr double degrees = 180 / std::numbers::pi;
  view.flip = std::abs(mirrored) > std::abs(straight);
  view.rotation =
      std::round((view.flip ? -std::arg(mirrored) : std::arg(straight)) * degrees * 1e9) / 1e9 + 0.0;
  view.zoom =
      parse_zoom((2.0 / (screen.unit * std::sqrt(longer * shorter))).to_digits(14).text(), "its zoom");
  // Corners are saved with few digits, and are never quite square.
  constexpr double unnoticed = 1.001;
  if (longer > unnoticed * shorter)
    set_stretch(view, std::log2(longer / shorter) / 2,
                (std::arg(straight) + std::arg(mirrored)) / 2 * degrees);
}

void note_the_unread(const ParEntry& entry, std::vector<std::string>& notes) {
  std::string ignored;
  for (const auto& [key, value] : entry) {
    const bool draws_orbits = key == "passes" && lower_case(value.text) == "o";
    if (draws_orbits ||
        !is_among(
            key,
            " reset type params center-mag corners maxiter colors inside logmap bailout initorbit invert "
            "float passes fillcolor periodicity symmetry video savename sound cyclerange "))
      ignored += (ignored.empty() ? "" : ", ") + in_quotes(key);
  }
  if (!ignored.empty()) notes.push_back("these of the entry's settings are ignored: " + ignored);
}

Place place_of(const ParEntry& entry) {
  Place place;
  View& view = place.recipe.view;
  view.width = fractint_screen.width;
  view.height = fractint_screen.height;
  const FractintType& type = read_fractint_type(entry, view);
  const ParValue centre = value_or(entry, "center-mag", "");
  const ParValue corners = value_or(entry, "corners", type.usual_corners);
  Screen screen = centre.text.empty() ? screen_by_corners(corners, view) : screen_by_centre(centre, view);
  // Its ship is ours for the conjugate of c, which stands it upright.
  if (view.family == Family::burning_ship) {
    view.im = view.im.negated();
    screen = {screen.unit, std::conj(screen.right), std::conj(screen.up)};
  }
  at_line(centre.text.empty() ? corners.line : centre.line, [&] { frame(screen, view); });
  const ParValue limit = value_or(entry, "maxiter", "150");
  view.iterations = at_line(limit.line, [&] { return parse_iterations(limit.text, "maxiter"); });
  make_consistent(place);
  place.has_own_colours = apply_fractint_colours(entry, place.recipe, place.notes);
  note_the_unread(entry, place.notes);
  return place;
}

}  // namespace

Place read_par(std::string_view text, std::string_view name) {
  return place_of(read_par_entry(text, name));
}

std::vector<std::string> drawable_par_entries(std::string_view text) {
  return par_entries_for(text, place_of);
}

}  // namespace warpbrot
