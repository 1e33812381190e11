// The channels that need a second walk along the orbit. Keeping them out of the kernels that count leaves
// those as fast as they are, and the counts the same whatever the colouring.
//
// A study is one pixel's state. It moves a leg at a time, so that a GPU can put it down and take it up again.
#pragma once

#include "fractal/routes.h"
#include "fractal/texture.h"

namespace warpbrot {

// Kind is StripeAverage or OrbitTrap.
template <typename Route, typename Kind>
struct TextureStudy {
  static constexpr bool is_for_interior = false;

  typename Route::Walker at;
  typename Route::Number c;
  double total;  // of the marks before at.z
  std::uint64_t steps;

  WARPBROT_SHARED void begin(const Route& route, int column, int row) {
    c = route.point(column, row);
    at = route.first(column, row);
    if (!route.has_escaped(at)) route.advance(at, c, 1);
    total = Kind::first_total;
    steps = 1;
  }

  // False when there is nothing more to do.
  WARPBROT_SHARED bool advance(const Route& route, const Texture& texture) {
    if (route.has_escaped(at) || steps >= route.points.limit) return false;
    const float mark = Kind::mark(texture, in_floats(unscaled(at.z)));
    const auto leg = route.advance(at, c, route.points.limit - steps);
    total = leg.after == nullptr
                ? Kind::after_step(total, mark)
                : Kind::after_skip(total, leg.steps, leg.before->texture, leg.after->texture);
    steps += leg.steps;
    return true;
  }

  WARPBROT_SHARED void write(const Route& route, const Texture& texture, const FieldSpan& field,
                             std::size_t place) const {
    const auto z = unscaled(at.z);
    const float fraction = route.has_escaped(at) ? Untracked::measure<typename Route::Map>(
                                                       z, {}, route.points)[Channel::fraction]
                                                 : 0;
    field[Channel::texture][place] =
        Kind::value(total, static_cast<double>(steps - 1), Kind::mark(texture, in_floats(z)), fraction);
  }

  WARPBROT_SHARED static void leave_out(const FieldSpan& field, std::size_t place) {
    field[Channel::texture][place] = 0;
  }
};

// Finds the attracting cycle of an interior point. The orbit comes nearest to 0 after a whole number of
// periods, so each time that its length has doubled, Newton's method looks for a point that returns after so
// many steps. Waiting for the orbit itself to settle would take thousands of periods near a component's edge.
// For a Julia set it follows the orbit of 0 too, whose cycle is that of every interior point.
template <typename Route>
struct CycleStudy {
  using N = typename Route::Number;
  using Slope = Complex<Rough<PartOf<N>>>;
  static constexpr bool is_for_interior = true;

  struct Trial {
    typename Route::Walker at;
    N start;
    RoughOf<N> slope;
    Slope last_slope;  // of the walk before
    std::uint64_t steps;
    int walks_left;  // 0 if there is no trial
    bool is_mirror;  // as a Leg's
  };

  typename Route::Walker at;
  N c;
  std::uint64_t steps;
  std::uint64_t next_trial;
  N nearest;
  std::uint64_t nearest_step;
  std::uint64_t tried_step;
  Trial trial;
  // The first return to the start in the trial's walk.
  std::uint64_t period;
  float multiplier;

  WARPBROT_SHARED void begin(const Route& route, int column, int row) {
    c = route.point(column, row);
    at = route.start({});
    route.advance(at, c, 1);
    nearest = normalised(at.z);
    steps = next_trial = nearest_step = 1;
    tried_step = period = 0;
    trial = {};
    multiplier = 0;
  }

  WARPBROT_SHARED bool advance(const Route& route, const Texture& /*texture*/) {
    if (trial.walks_left > 0) return advance_trial(route);
    const bool is_over = steps >= route.points.limit || route.has_escaped(at);
    if (steps >= next_trial || is_over) {
      next_trial = 2 * steps;
      // A trial that failed is worth repeating from where the orbit has got to, but only from a nearer point.
      if (tried_step != nearest_step) {
        tried_step = nearest_step;
        trial.last_slope = {2, 0};
        start_walk(route, nearest, most_walks);
        return true;
      }
      period = 0;
      if (is_over) return false;
    }
    const auto leg = route.advance(at, c, route.points.limit - steps);
    if (leg.after != nullptr && leg.after->nearest >= leg.from)
      see(route.reference(leg.after->nearest), steps + (leg.after->nearest - leg.from));
    steps += leg.steps;
    see(at.z, steps);
    return true;
  }

  WARPBROT_SHARED void write(const Route& /*route*/, const Texture& /*texture*/, const FieldSpan& field,
                             std::size_t place) const {
    field[Channel::period][place] = static_cast<float>(period);
    field[Channel::multiplier][place] = period != 0 ? multiplier : 0;
  }

  WARPBROT_SHARED static void leave_out(const FieldSpan& field, std::size_t place) {
    field[Channel::period][place] = field[Channel::multiplier][place] = 0;
  }

 private:
  static constexpr int most_walks = 12;

  WARPBROT_SHARED void see(N z, std::uint64_t step) {
    if (size_key(normalised(z)) >= size_key(nearest)) return;
    nearest = normalised(z);
    nearest_step = step;
  }

  WARPBROT_SHARED void start_walk(const Route& route, N from, int walks) {
    trial.at = route.start(from);
    trial.start = trial.at.z;
    trial.slope = RoughOf<N>{};
    trial.slope.re = 1;
    trial.steps = period = 0;
    trial.walks_left = walks;
    trial.is_mirror = false;
  }

  WARPBROT_SHARED bool advance_trial(const Route& route) {
    const auto leg = route.advance(trial.at, c, tried_step - trial.steps);
    trial.steps += leg.steps;
    trial.slope = normalised((leg.is_mirror ? conjugate(trial.slope) : trial.slope) * leg.slope);
    trial.is_mirror = trial.is_mirror != leg.is_mirror;
    N miss = trial.start;
    miss.re = -miss.re;
    miss.im = -miss.im;
    miss = normalised(trial.at.z + miss);
    const Slope slope = unscaled(trial.slope);
    const auto length2 = squared_length(slope);
    const bool is_at_end = trial.steps == tried_step;
    const bool is_back = size_key(miss) <= size_key(trial.start) - 10 * key_octave<N>;
    if (period == 0 && length2 < 1 && (is_back || is_at_end)) {
      period = trial.steps;
      multiplier = sqrtf(static_cast<float>(length2));
    }
    // Far from an attracting cycle, the method is lost.
    if (route.has_escaped(trial.at) || (is_at_end && !(length2 < 256))) trial.walks_left = 0;
    if (!is_at_end || trial.walks_left == 0) return true;

    if (squared_length(slope - trial.last_slope) < 0x1p-22F) {
      trial.walks_left = 0;
      return length2 >= 1;
    }
    trial.last_slope = slope;
    start_walk(route, trial.start + newton_step(miss, slope), trial.walks_left - 1);
    return true;
  }

  [[nodiscard]] WARPBROT_SHARED N newton_step(N miss, Slope slope) const {
    if (!Route::Map::is_analytic && trial.is_mirror) {
      // (miss + slope conj(miss)) / (1 - |slope|^2)
      const auto gap = 1 - squared_length(slope);
      const auto inverse = gap / (gap * gap + 1e-12F);
      const auto times = [](N a, Slope factor) { return grown_by(a, factor - Slope{1, 0}); };
      return times(miss, {inverse, 0}) + times(conjugate(miss), times_real(slope, inverse));
    }
    // miss / (1 - slope), which is miss (1 + slope / (1 - slope)).
    const Slope gap{1 - slope.re, slope.im};
    return grown_by(miss, slope * times_real(gap, 1 / (squared_length(gap) + 1e-12F)));
  }
};

// Calls `visit` with an empty study for each that the field's channels need.
template <typename Route, typename Visit>
void for_each_study(Channels channels, const Texture& texture, Visit visit) {
  if (channels.has(Channel::texture))
    with_texture(texture, [&]<typename Kind>(Kind /*kind*/) { visit(TextureStudy<Route, Kind>{}); });
  if (channels.has(cycle_channels)) visit(CycleStudy<Route>{});
}

}  // namespace warpbrot
