#include "jobs/flight.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/geometry.h"

namespace warpbrot {
namespace {

// The square of the paper's rho. At 2, a far leg's widest view is just high enough to show both its ends.
constexpr double cost_of_panning = 2;

// Beside a pan. It is small, so that a view of the whole set holds still while the set changes.
constexpr double julia_weight = 1.0 / 8;

double log_cosh(double x) {
  return std::abs(x) + std::log1p(std::exp(-2 * std::abs(x))) - std::numbers::ln2;
}

double log_sinh(double x) {
  return x + std::log(-std::expm1(-2 * x)) - std::numbers::ln2;
}

double big_asinh(const BigFloat& x) {
  if (x.log2() < 100) return std::asinh(x.to_double());
  return std::copysign((x.log2() + 1) * std::numbers::ln2, x.to_double());
}

}  // namespace

Flight::Flight(const View& from, const View& to) {
  constexpr BigFloat::Bits bits = 128;
  const BigFloat::Bits exact_bits = std::max(centre_bits(from), centre_bits(to));
  const BigComplex start = centre_of(from, exact_bits);
  const BigComplex end = centre_of(to, exact_bits);
  const BigComplex way{(end.re - start.re).with_bits(bits), (end.im - start.im).with_bits(bits)};
  const BigComplex change = julia_parameter(to, exact_bits) - julia_parameter(from, exact_bits);
  const BigComplex julia_way{change.re.with_bits(bits), change.im.with_bits(bits)};
  BigFloat distance =
      way.re * way.re + way.im * way.im +
      (julia_way.re * julia_way.re + julia_way.im * julia_way.im) * (julia_weight * julia_weight);
  mpfr_sqrt(distance.get(), distance.get(), MPFR_RNDN);

  const BigFloat first = 4.0 / BigFloat(from.zoom, bits);
  const BigFloat last = 4.0 / BigFloat(to.zoom, bits);
  // A pure zoom is the limit of a pan too small to see.
  const double log2_unseen = std::min(first.log2(), last.log2()) - 40;
  if (distance.log2() > log2_unseen) {
    direction_ = {(way.re / distance).to_double(), (way.im / distance).to_double()};
    julia_direction_ = {(julia_way.re / distance).to_double(), (julia_way.im / distance).to_double()};
  } else {
    distance = power_of_two(log2_unseen).with_bits(bits);
  }

  const BigFloat chord = distance * cost_of_panning;
  const BigFloat rise = last * last - first * first;
  first_log2_zoom_ = 2 - first.log2();
  first_angle_ = -big_asinh((rise + chord * chord) / (first * chord * 2.0));
  last_angle_ = std::max(first_angle_, -big_asinh((rise - chord * chord) / (last * chord * 2.0)));

  for (int halvings = 1; halvings <= 50; ++halvings) {
    const double further = crossing_ + std::ldexp(1.0, -halvings);
    if (!at(further).is_nearer_to_end) crossing_ = further;
  }
}

Flight::Point Flight::at(double share) const {
  const double length = last_angle_ - first_angle_;
  const double log_behind = log_sinh(share * length) - log_cosh(first_angle_);
  const double log_ahead = log_sinh((1 - share) * length) - log_cosh(last_angle_);
  const bool is_nearer_to_end = log_ahead < log_behind;
  const double heights = (is_nearer_to_end ? -std::exp(log_ahead) : std::exp(log_behind)) / cost_of_panning;
  return {is_nearer_to_end, log2_zoom_at(first_angle_ + share * length), times_real(direction_, heights),
          times_real(julia_direction_, heights)};
}

double Flight::doublings() const {
  return (last_angle_ - first_angle_) / std::numbers::ln2;
}

double Flight::widest_log2_zoom() const {
  return log2_zoom_at(std::clamp(0.0, first_angle_, last_angle_));
}

double Flight::log2_zoom_at(double angle) const {
  return first_log2_zoom_ + (log_cosh(angle) - log_cosh(first_angle_)) / std::numbers::ln2;
}

}  // namespace warpbrot
