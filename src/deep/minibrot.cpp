#include "deep/minibrot.h"

#include <algorithm>
#include <optional>

#include "deep/ending_rules.h"
#include "deep/orbit_source.h"
#include "model/geometry.h"

namespace warpbrot::deep {
namespace {

struct Search {
  const View& view;
  const Resources& resources;
  Progress& progress;
  double log2_largest = log2_view_radius(view) - 3;
};

FloatExp64 negated(FloatExp64 value) {
  return {-value.re, -value.im, value.exponent};
}

bool has_minibrots(Formula formula) {
  return formula.family == Family::mandelbrot && !formula.is_julia;
}

BigComplex with_bits(const BigComplex& value, double bits) {
  return {value.re.with_bits(static_cast<BigFloat::Bits>(bits)),
          value.im.with_bits(static_cast<BigFloat::Bits>(bits))};
}

// Calls `visit(n, Z_n)` from n = 1 to `steps`, until it returns false. Returns the last value in full if none
// did.
template <typename Visit>
std::optional<BigComplex> follow(const BigComplex& c, std::uint64_t steps, const Search& search,
                                 Visit visit) {
  search.progress.begin(steps);
  if (search.view.power > 2) {
    BigOrbit orbit(search.view.formula(), c);
    for (std::uint64_t n = 1; n <= steps; ++n, search.progress.advance(1)) {
      search.progress.throw_if_cancelled();
      orbit.step();
      if (!visit(n, to_floatexp(orbit.z()))) return std::nullopt;
    }
    return orbit.z();
  }
  OrbitSource source(c, limits::escape_radius.high, search.resources);
  std::vector<FloatExp64> values;
  for (std::uint64_t n = 0; n < steps; search.progress.advance(values.size())) {
    search.progress.throw_if_cancelled();
    source.next(steps - n, values);
    for (const FloatExp64 z : values) {
      if (!visit(++n, z)) return std::nullopt;
    }
  }
  return source.z();
}

// The steps at which a disc round c covers 0, each the period of a nucleus in about that disc.
std::vector<std::uint64_t> likely_periods(const BigComplex& c, double log2_radius, const Search& search) {
  constexpr std::size_t enough = 12;
  std::vector<std::uint64_t> periods;
  Lap lap;
  follow(c, search.view.iterations, search, [&](std::uint64_t n, FloatExp64 z) {
    lap.take(z, search.view.power);
    const bool covers = z.exponent < lap.by_c.exponent + log2_radius + 2 &&
                        log2_length(z) < log2_length(lap.by_c) + log2_radius;
    // A multiple of a period would lead back to the same nucleus.
    if (covers && std::ranges::none_of(periods, [n](std::uint64_t p) { return p > 1 && n % p == 0; }))
      periods.push_back(n);
    return z.exponent < 2 && periods.size() < enough;
  });
  return periods;
}

// One run of `period` steps from c.
struct Survey {
  BigComplex c;
  BigComplex z;
  FloatExp64 by_c;
  double log2_size;
  bool is_cardioid = false;
  bool has_shorter_period = false;
};

BigComplex quotient(const BigComplex& a, const BigComplex& b) {
  const BigFloat squared = b.re * b.re + b.im * b.im;
  return {(a.re * b.re + a.im * b.im) / squared, (a.im * b.re - a.re * b.im) / squared};
}

// Newton's method, with a rounded derivative, gains a double's digits in each round. Once the secant through
// the last two points agrees with that derivative it takes over, and gains 60% more digits in each round
// without any derivative in full precision.
BigComplex step_to_nucleus(const Survey& now, const std::optional<Survey>& before) {
  if (before && log2_length(to_floatexp(now.c - before->c)) > -exponent_limit) {
    const BigComplex slope = quotient(now.z - before->z, now.c - before->c);
    if (log2_length(to_floatexp(slope) + negated(now.by_c)) < log2_length(now.by_c) - 24)
      return quotient(now.z, slope);
  }
  return to_big(to_floatexp(now.z) * reciprocal(now.by_c));
}

std::optional<Survey> survey(const BigComplex& c, std::uint64_t period, const Search& search) {
  // Derivatives by c and by the first iterate, and theirs by c.
  FloatExp64 dc = floatexp_one, dz = floatexp_one, dcdc = floatexp_zero, dcdz = floatexp_zero;
  const int power = search.view.power;
  double log2_nearest_divisor = exponent_limit;
  const std::optional<BigComplex> end = follow(c, period, search, [&](std::uint64_t n, FloatExp64 z) {
    if (n == period) return true;
    if (period % n == 0)
      log2_nearest_divisor = std::min(log2_nearest_divisor, log2_length(z) - log2_length(dc));
    const FloatExp64 slope = slope_of_power(z, power);
    const FloatExp64 bend = product(times_real(slope_of_power(z, power - 1), power), dc);
    dcdc = normalised(product(slope, dcdc) + product(bend, dc));
    dcdz = normalised(product(slope, dcdz) + product(bend, dz));
    dz = normalised(product(slope, dz));
    dc = normalised(product(slope, dc) + floatexp_one);
    return z.exponent < 8;
  });
  if (!end || dc.exponent == -exponent_limit) return std::nullopt;
  Survey found{c, *end, dc, -log2_length(dc) - log2_length(dz) / (power - 1)};
  // Dolotin and Morozov's estimate of the shape: near 0 for a copy of the set, and for a bulb about that of
  // the bulb of period 2. Above power 2, only its length is the same however the component is turned.
  const FloatExp64 bend =
      times_plus(dcdc, reciprocal(doubled(dc)), times_real(dcdz * reciprocal(dz), 1.0 / (power - 1)));
  const double shape = power == 2 ? -unscaled(normalised(bend * reciprocal(dc * dz))).re
                                  : std::exp2(log2_length(bend) + found.log2_size);
  const double of_a_bulb = (power / 2.0 + 1) / (power - 1) / std::pow(power, 1.0 / (power - 1));
  // The higher the power, the closer copies lie to the body, and the more they look like bulbs.
  found.is_cardioid = shape < of_a_bulb * (power == 2 ? 0.5 : 0.75);
  found.has_shorter_period = log2_nearest_divisor < log2_length(to_floatexp(*end)) - log2_length(dc) + 8 ||
                             dz.exponent == -exponent_limit;
  return found;
}

std::optional<Minibrot> refine(BigComplex c, std::uint64_t period, const Search& search) {
  const View& view = search.view;
  constexpr int most_rounds = 64;
  const double log2_radius = log2_view_radius(view);
  const BigComplex centre = centre_of(view, centre_bits(view));
  c = with_bits(c, 2 * std::max(0.0, -log2_radius) + 128);
  std::optional<Survey> before;
  for (int round = 0; round < most_rounds; ++round) {
    const std::optional<Survey> found = survey(c, period, search);
    if (!found) return std::nullopt;
    const BigComplex step = step_to_nucleus(*found, before);
    before = found;
    c = with_bits(c - step, static_cast<double>(c.re.bits()));
    if (log2_length(to_floatexp({c.re - centre.re, c.im - centre.im})) > log2_radius + 1) return std::nullopt;
    const double log2_size = found->log2_size;
    if (log2_size < -std::log2(10.0) * limits::zoom_power_of_ten || (found->has_shorter_period && round > 0))
      return std::nullopt;
    if (static_cast<double>(c.re.bits()) < 128 - log2_size) {
      c = with_bits(c, 192 - log2_size);
    } else if (log2_length(to_floatexp(step)) < log2_size - 50) {
      if (!found->is_cardioid || found->has_shorter_period || log2_size > search.log2_largest)
        return std::nullopt;
      const PixelOffset at = pixel_offset(view, {c.re - centre.re, c.im - centre.im});
      if (2 * std::abs(at.x) > view.width || 2 * std::abs(at.y) > view.height) return std::nullopt;
      Minibrot minibrot{period, power_of_two(log2_size).to_digits(9), view};
      const auto places = static_cast<long>(-log2_size * std::log10(2.0)) + 15;
      minibrot.view.re = c.re.to_places(places);
      minibrot.view.im = c.im.to_places(places);
      minibrot.view.zoom = power_of_two(-log2_size).to_digits(6);
      constexpr std::uint64_t periods_to_iterate = 1000;
      minibrot.view.iterations = std::max(
          view.iterations, std::min(period, limits::iterations / periods_to_iterate) * periods_to_iterate);
      return minibrot;
    }
  }
  return std::nullopt;
}

std::optional<Minibrot> seek(const BigComplex& c, double log2_radius, const Search& search) {
  for (const std::uint64_t period : likely_periods(c, log2_radius, search)) {
    if (auto minibrot = refine(c, period, search)) return minibrot;
  }
  return std::nullopt;
}

// In a high power, an orbit from outside the set escapes before it shows a period. So this first walks
// towards the set, by a part of the distance estimate in each round.
std::optional<Minibrot> seek_at_edge(BigComplex c, const Search& search) {
  constexpr int rounds = 16;
  constexpr int escaped_exponent = 4;
  for (int round = 1; round <= rounds; ++round) {
    Lap lap;
    follow(c, search.view.iterations, search, [&](std::uint64_t /*n*/, FloatExp64 z) {
      lap.take(z, search.view.power);
      return z.exponent < escaped_exponent;
    });
    if (lap.end.exponent < escaped_exponent) break;
    const FloatExp64 way = times_real(lap.end * reciprocal(lap.by_c), log2_length(lap.end) / 2);
    c = c - to_big(way);
    if (round % 4 != 0) continue;
    if (auto minibrot = seek(c, log2_length(way) + 2, search)) return minibrot;
  }
  return std::nullopt;
}

// The square of this side round a position in the view.
View square_at(const View& view, PixelOffset at, double side) {
  const BigComplex centre = centre_of(view, centre_bits(view)) +
                            plane_offset(view, {at.x - view.width / 2.0, at.y - view.height / 2.0});
  const auto places = static_cast<long>(-log2_spacing(view) * std::log10(2.0)) + 12;
  View square = view;
  square.re = centre.re.to_places(places);
  square.im = centre.im.to_places(places);
  square.zoom = (BigFloat(view.zoom, 64) * (view.height / side)).to_digits(9);
  square.width = view.height;
  return square;
}

}  // namespace

void require_minibrots(Formula formula) {
  if (has_minibrots(formula)) return;
  throw InputError("the minibrot finder does not apply to " + set_name(formula) +
                   ", only to the Mandelbrot set of any power");
}

std::optional<Minibrot> minibrot_near_centre(const View& view, Progress& progress,
                                             const Resources& resources) {
  if (!has_minibrots(view.formula())) return std::nullopt;
  return seek(centre_of(view, centre_bits(view)), log2_view_radius(view), {view, resources, progress});
}

Minibrot find_minibrot(const View& view, Progress& progress, const Resources& resources) {
  require_minibrots(view.formula());
  const Search search{view, resources, progress};
  const BigComplex centre = centre_of(view, centre_bits(view));
  // The centre comes first. If it lies in a bulb or far from the set, a spiral of other points follows.
  constexpr int starts = 40;
  const auto start_at = [&](int start) {
    constexpr double golden_angle = 2.399963;
    const double out = 0.5 * std::sqrt(1.0 * start / starts);
    return centre + plane_offset(view, {out * view.width * std::cos(start * golden_angle),
                                        out * view.height * std::sin(start * golden_angle)});
  };
  for (int start = 0; start < starts; ++start) {
    if (const auto minibrot = seek(start_at(start), log2_view_radius(view) - (start == 0 ? 0 : 2), search))
      return *minibrot;
  }
  for (int start = 0; start < starts && view.power > 2; ++start) {
    if (const auto minibrot = seek_at_edge(start_at(start), search)) return *minibrot;
  }
  throw Error(
      "no minibrot was found in this view: move nearer to the set's edge, or raise the iteration limit");
}

Minibrot find_minibrot_at(const View& view, PixelOffset pointer, Progress& progress,
                          const Resources& resources) {
  require_minibrots(view.formula());
  // A shape that was morphed has its own minibrot at the centre, with a lower period than any other. So the
  // discs grow slowly, and take that in as late as they can.
  for (int share = 128; share > 1; share /= 2) {
    const View square = square_at(view, pointer, 1.0 * view.height / share);
    const Search search{square, resources, progress, log2_view_radius(view) - 3};
    const BigComplex centre = centre_of(square, centre_bits(square));
    auto minibrot = seek(centre, log2_view_radius(square), search);
    if (!minibrot && view.power > 2) minibrot = seek_at_edge(centre, search);
    if (!minibrot) continue;
    minibrot->view.width = view.width;
    return *minibrot;
  }
  return find_minibrot(view, progress, resources);
}

View part_of_the_way(const View& from, const Minibrot& minibrot, double share_of_depth) {
  View view = minibrot.view;
  if (share_of_depth >= 1) return view;
  const double share = std::max(share_of_depth, 0.0);
  view.zoom = power_of_two(std::lerp(BigFloat(from.zoom, 64).log2(), BigFloat(view.zoom, 64).log2(), share))
                  .to_digits(6);
  // Each folding of the shapes adds a period to their counts. The rest is room for the next minibrot's
  // period, which the finder seeks only below the limit.
  constexpr double spare_periods = 8;
  const double foldings = std::ceil(-std::log(1 - share) / std::log(view.power));
  const double added = (foldings + spare_periods) * static_cast<double>(minibrot.period);
  view.iterations = static_cast<std::uint64_t>(
      std::min(static_cast<double>(from.iterations) + added, static_cast<double>(limits::iterations)));
  return view;
}

}  // namespace warpbrot::deep
