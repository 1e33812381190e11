#include "jobs/tour.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "io/locations/recipe_text.h"
#include "model/geometry.h"

namespace warpbrot {
namespace {

constexpr double doublings_of_a_blend = 6;
constexpr double doublings_of_a_change_of_limit = 4;

// A stretch as a complex number, which can be interpolated: a half turn of its direction changes nothing.
std::complex<double> strain_of(const View& view) {
  return std::log(view.stretch) * std::polar(1.0, view.stretch_angle * std::numbers::pi / 90);
}

// The same picture, but for the flip.
void mirror(View& view) {
  view.im = view.im.negated();
  if (view.julia_im) view.julia_im = view.julia_im->negated();
  view.stretch_angle = 0 - view.stretch_angle;
}

// Rises smoothly from 0 to 1 over a stretch of a leg, which is moved inside it if need be.
double rise_over(double share, double start, double width) {
  width = std::min(width, 1.0);
  const double t = std::clamp((share - std::clamp(start, 0.0, 1 - width)) / width, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

double share_of(const Flight& leg, double doublings) {
  return doublings / std::max(doublings, leg.doublings());
}

// Each place's limit serves the way out from it, as in a plain zoom. The higher one also serves the crossing.
std::uint64_t limit_along(const Flight& leg, double share, std::uint64_t first, std::uint64_t last) {
  const double width = share_of(leg, doublings_of_a_change_of_limit);
  const double rise = rise_over(share, leg.crossing() - (first < last ? width : 0), width);
  if (first == last || rise == 1) return last;
  const auto from = static_cast<double>(first);
  const auto limit =
      static_cast<std::uint64_t>(std::round(from * std::pow(static_cast<double>(last) / from, rise)));
  return std::clamp(limit, std::min(first, last), std::max(first, last));
}

}  // namespace

std::vector<std::string> make_alike(std::vector<Recipe>& places) {
  const Recipe first = places.front();
  const auto differ = [&](auto part) {
    return std::ranges::any_of(places, [&](const Recipe& each) { return part(each) != part(first); });
  };
  if (differ([](const Recipe& each) { return each.view.formula(); }))
    throw InputError(
        "the places of one video must have one formula and power, and be all Julia sets or none");
  const auto radius_of = [](const Recipe& each) { return each.view.escape_radius; };
  const double radius = radius_of(*std::ranges::max_element(places, {}, radius_of));
  const int samples = std::ranges::max_element(places, {}, &Recipe::samples)->samples;
  const bool adaptive = std::ranges::all_of(places, &Recipe::adaptive);
  const bool precisions_differ = differ([](const Recipe& each) { return each.precision; });

  std::vector<std::string> notes;
  if (differ([](const Recipe& each) { return std::pair(each.view.width, each.view.height); }))
    notes.push_back(
        fmt::format("the places differ in size: all are {}x{}, as the first is, and keep their heights",
                    first.view.width, first.view.height));
  const bool is_symmetric = first.view.family != Family::burning_ship;
  if (differ([](const Recipe& each) { return each.view.flip; }))
    notes.push_back(
        fmt::format("the places differ in flip: those unlike the first are {}",
                    is_symmetric ? "visited at their mirror images across the real axis, which look the same"
                                 : "seen mirrored"));
  if (differ(radius_of))
    notes.push_back(fmt::format("the places differ in escape radius: all have the largest, {}", radius));
  if (differ([](const Recipe& each) { return each.samples; }))
    notes.push_back(fmt::format("the places differ in samples: all have the most, {}", samples));
  if (differ([](const Recipe& each) { return each.adaptive; }))
    notes.emplace_back("only some of the places take adaptive samples, so none does");
  if (precisions_differ) notes.emplace_back("the places differ in precision: it is chosen for each frame");

  for (Recipe& each : places) {
    each.view.width = first.view.width;
    each.view.height = first.view.height;
    if (each.view.flip != first.view.flip && is_symmetric) mirror(each.view);
    each.view.flip = first.view.flip;
    each.view.escape_radius = radius;
    each.samples = samples;
    each.adaptive = adaptive;
    if (precisions_differ) each.precision.reset();
  }
  return notes;
}

Tour::Tour(std::vector<Recipe> places, const Pace& pace)
    : places_(std::move(places)), easing_(pace.easing), fps_(pace.fps) {
  const std::size_t count = places_.size();
  std::vector<double> seconds{0};  // of travel, up to each place
  std::vector<double> rotations{std::remainder(places_.front().view.rotation, 360.0)};
  for (std::size_t i = 1; i < count; ++i) {
    constexpr double degrees_a_second = 45;
    const Flight& leg = legs_.emplace_back(places_[i - 1].view, places_[i].view);
    const double turn = std::remainder(places_[i].view.rotation - places_[i - 1].view.rotation, 360.0);
    rotations.push_back(rotations.back() + turn);
    seconds.push_back(
        seconds.back() +
        std::max(2.0, std::hypot(leg.doublings() / 2, turn / degrees_a_second) + (easing_ ? 0 : 1)));
  }

  const double usual_hold =
      pace.frames ? std::min(std::round(fps_), std::floor(*pace.frames / (4.0 * static_cast<double>(count))))
                  : std::round(fps_);
  std::vector<double> holds(count, usual_hold);
  for (std::size_t i = 0; i < pace.holds.size(); ++i) {
    if (pace.holds[i]) holds[i] = std::round(*pace.holds[i] * fps_);
  }
  const double fewest = std::accumulate(holds.begin(), holds.end(), static_cast<double>(count));
  const double frames = pace.frames ? *pace.frames : fewest + std::round(seconds.back() * fps_);
  require_frames_within_limit(frames);
  if (frames < fewest)
    throw InputError(fmt::format("{} places and their holds need at least {:.0f} frames, not {:.0f}", count,
                                 fewest, frames));

  double held = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double share = seconds[i] / seconds.back();
    const double arrival = held + static_cast<double>(i) + std::round(share * (frames - fewest));
    held += holds[i];
    stops_.push_back({static_cast<int>(arrival), static_cast<int>(arrival + holds[i]),
                      rotations[i] - (1 - share) * pace.turn});
  }
}

double Tour::eased(double time, int leg_frames) const {
  if (easing_) return easing_->curve(time);
  // A second to gather speed, and one to lose it.
  const double soft = std::min(0.25, fps_ / leg_frames);
  const auto covered = [soft](double t) {
    return (t < soft ? t * t / (2 * soft) : t - soft / 2) / (1 - soft);
  };
  return time < 0.5 ? covered(time) : 1 - covered(1 - time);
}

Pose Tour::pose(int index) const {
  const auto next = std::ranges::upper_bound(stops_, index, {}, &Stop::arrival);
  const auto from = static_cast<std::size_t>(next - stops_.begin() - 1);
  const Stop& stop = stops_[from];
  const View& view = places_[from].view;
  if (index <= stop.departure)
    return {from,        BigFloat(view.zoom, 64).log2(), {0, 0}, stop.rotation, view.iterations, {from, 0},
            stop.arrival};

  const Flight& leg = legs_[from];
  const int leg_frames = next->arrival - stop.departure;
  const double share = eased(static_cast<double>(index - stop.departure) / leg_frames, leg_frames);
  const Flight::Point point = leg.at(share);
  // Round the crossing, where both styles suit the view; and for a second, however fast the camera is.
  const double width = std::max(share_of(leg, doublings_of_a_blend), std::min(0.5, fps_ / leg_frames));
  return {point.is_nearer_to_end ? from + 1 : from,
          point.log2_zoom,
          point.offset,
          std::lerp(stop.rotation, next->rotation, share),
          limit_along(leg, share, view.iterations, places_[from + 1].view.iterations),
          {from, rise_over(share, leg.crossing() - width / 2, width)},
          std::nullopt,
          point.julia_offset,
          share};
}

Shot Tour::shot(int index) const {
  const Pose at = pose(index);
  View view = places_[at.place].view;
  if (std::abs(std::remainder(at.rotation - view.rotation, 360.0)) > 1e-9)
    view.rotation = std::remainder(at.rotation, 360.0);
  if (at.resting_since) return {view, at.place, at.blend, *at.resting_since};

  const double log2_widest = -limits::far_power_of_ten * std::log2(10.0) + 1e-6;
  view.zoom = power_of_two(std::max(at.log2_zoom, log2_widest)).to_digits(12);
  view.iterations = at.limit;
  const BigComplex centre = centre_of(view, centre_bits(view));
  const BigFloat height = power_of_two(2 - at.log2_zoom);
  const long decimals = std::lround(at.log2_zoom * std::log10(2.0)) + 16;
  view.re = (centre.re + height * at.offset.re).to_places(decimals);
  view.im = (centre.im + height * at.offset.im).to_places(decimals);
  if (at.julia_offset.re != 0 || at.julia_offset.im != 0) {
    const BigComplex julia = julia_parameter(view, centre_bits(view));
    view.julia_re = (julia.re + height * at.julia_offset.re).to_places(decimals);
    view.julia_im = (julia.im + height * at.julia_offset.im).to_places(decimals);
  }
  const std::complex<double> from = strain_of(places_[at.blend.from].view);
  if (const std::complex<double> to = strain_of(places_[at.blend.from + 1].view); from != to) {
    const std::complex<double> strain = from + (to - from) * at.share;
    view.stretch = std::min(std::exp(std::abs(strain)), limits::stretch.high);
    view.stretch_angle = std::arg(strain) * 90 / std::numbers::pi;
  }
  return {view, at.place, at.blend, index};
}

bool Tour::is_rigid() const {
  return std::ranges::all_of(places_, [&](const Recipe& place) {
    return place.view.stretch == 1 && show_one_set(place.view, places_.front().view);
  });
}

ZoomPath Tour::approach(std::size_t place) const {
  constexpr int frames_to_survey = 33;
  const double widest = std::min(legs_[place > 0 ? place - 1 : 0].widest_log2_zoom(),
                                 legs_[std::min(place, legs_.size() - 1)].widest_log2_zoom());
  const Recipe& last = places_[place];
  const bool goes_wider = widest < BigFloat(last.view.zoom, 64).log2() - 0.01;
  return {last, goes_wider ? power_of_two(widest).to_digits(6) : last.view.zoom, frames_to_survey};
}

std::string Tour::text() const {
  std::string text =
      fmt::format("tour 1, easing {}, {} frames a second", easing_ ? easing_->name : "soft", fps_);
  for (std::size_t i = 0; i < places_.size(); ++i) {
    text += fmt::format(", frames {} to {} turned {} at {}", stops_[i].arrival, stops_[i].departure,
                        stops_[i].rotation, recipe_to_text(places_[i]));
  }
  return text;
}

}  // namespace warpbrot
