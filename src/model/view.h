// The exact place that a picture shows.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "fractal/formulas.h"
#include "numbers/decimal.h"

namespace warpbrot {

struct Range {
  double low;
  double high;
};

namespace limits {
constexpr int side = 262'144;
constexpr std::uint64_t iterations = 1'000'000'000'000'000;
constexpr int zoom_power_of_ten = 1'000'000;
// Bounds the centre, the escape radius and 1 / zoom, so that their squares fit a float.
constexpr int far_power_of_ten = 9;
constexpr int samples = 256;
constexpr Range escape_radius{2, 1e9};  // below 2, points of the set would count as escaped
// R^power, which the last step can reach, must fit a float.
constexpr int log2_radius_to_the_power = 128;
// A pass near 0 raises a Julia set's offsets to the power, and its references need as many digits.
constexpr int julia_zoom_to_the_power_of_ten = 2'000'000;
constexpr Range degrees{-1e9, 1e9};
constexpr Range stretch{1e-6, 1e6};
}  // namespace limits

// Pixel (x, y), with row 0 on top, samples centre + s (x + 0.5 - W/2) + i s (H/2 - y - 0.5), where
// s = 4 / (zoom H). That offset is turned anticlockwise by `rotation`, then conjugated if `flip`. Last, it
// is multiplied by `stretch` along the direction `stretch_angle`, and divided by it across.
struct View {
  Decimal re{"-0.5"};
  Decimal im{"0"};
  Decimal zoom{"1.3333"};
  int width = 1000;
  int height = 1000;
  double rotation = 0;  // degrees
  bool flip = false;
  std::uint64_t iterations = 1000;
  double escape_radius = 256;
  Family family = Family::mandelbrot;
  int power = 2;
  // The c of a Julia set. While settings are read, one may lack the other.
  std::optional<Decimal> julia_re = {};
  std::optional<Decimal> julia_im = {};
  double stretch = 1;
  double stretch_angle = 0;  // degrees anticlockwise from the real axis

  [[nodiscard]] Formula formula() const { return {family, power, julia_re && julia_im}; }
  bool operator==(const View&) const = default;
};

// Whether their points have the same orbits.
bool show_one_set(const View& a, const View& b);
// "the Burning Ship", "a Julia set of the Tricorn of power 3".
std::string set_name(Formula formula);

// Of the radii that suit the view's power and its Julia parameter.
Range escape_radii_for(const View& view);
// Throws InputError if settings that are each valid do not go together.
void require_consistent(const View& view);

struct Size {
  int width;
  int height;
};

// The settings and other programs' files share these readers, and so their limits. Each throws InputError,
// naming `what`.
Decimal parse_coordinate(std::string_view text, std::string_view what);
Decimal parse_zoom(std::string_view text, std::string_view what);
Size parse_size(std::string_view text, std::string_view what);
std::uint64_t parse_iterations(std::string_view text, std::string_view what);
double parse_escape_radius(std::string_view text, std::string_view what);
int parse_power(std::string_view text, std::string_view what);
double parse_degrees(std::string_view text, std::string_view what);

}  // namespace warpbrot
