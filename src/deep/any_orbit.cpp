#include "deep/any_orbit.h"

#include <algorithm>
#include <array>
#include <bit>

#include "fractal/deep_tables.h"
#include "fractal/grid.h"
#include "model/geometry.h"

namespace warpbrot::deep {
namespace {

using Spread = Tangents<FloatExp64>;

constexpr Spread no_spread{floatexp_zero, floatexp_zero};

// A quick log2, to within one.
int size_of(const Spread& spread) {
  return std::max(spread.right.exponent, spread.up.exponent);
}

// As Crowding, but nothing is taken to cancel, since folds mirror the terms.
class Tally {
 public:
  int after(int log2_share) {
    auto& [size, count] = counts_[static_cast<unsigned>(log2_share) % counts_.size()];
    count = size == log2_share ? count + 1 : 1;
    size = log2_share;
    return static_cast<int>(std::bit_width(count));
  }

 private:
  std::array<std::pair<int, unsigned>, 1024> counts_{};
};

// An orbit, and how far the pixels that follow it lie from it: at the view's edge, or at the least.
struct Follower {
  BigOrbit orbit;
  Spread spread;
  Spread spread_of_c;
  bool starts_at_zero;
};

class AnyRecorder {
 public:
  AnyRecorder(const View& view, OrbitRecord& record, Progress& progress)
      : view_(view),
        record_(record),
        progress_(progress),
        log2_escape_radius_(std::log2(view.escape_radius)) {}

  // Appends its values, up to where pixels lose nothing by starting again.
  OrbitEnd follow(Follower follower) {
    Spread& spread = follower.spread;
    // Of the steps since Z_1. An orbit that starts elsewhere than at 0 may pass so near it that this says
    // nothing. Its pixels are attracted only once they are closer together than such a pass could leave them.
    FloatExp64 slope_so_far = floatexp_one;
    const int attracted_spread = static_cast<int>(log2_finest_offset(view_)) + attracted_exponent;
    Tally tally;
    progress_.begin(view_.iterations);
    for (std::uint64_t n = 0;; ++n, follower.orbit.step()) {
      const Partwise<double> parts = to_parts(follower.orbit.z());
      const FloatExp64 z = whole_of(parts);
      const FloatExp64 slope = slope_of_power(length_of(z), view_.power);
      const bool has_set_out = n > 0 || !follower.starts_at_zero;
      append(parts, follower.orbit, has_set_out ? tally.after(size_of(spread) - z.exponent) : 0);

      if (z.exponent > 0 && log2_length(z) > log2_escape_radius_ + 0.01) return {Ending::escaped, n};
      if (has_set_out && z.exponent < size_of(spread)) {
        const double log2_share =
            log2_length(z) - std::max(log2_length(spread.right), log2_length(spread.up));
        return {Ending::period, n, log2_view_radius(view_) + log2_share};
      }
      if (n > 0) slope_so_far = normalised(product(slope_so_far, slope));
      if (follower.starts_at_zero ? slope_so_far.exponent < attracted_exponent
                                  : size_of(spread) < attracted_spread)
        return {Ending::attracted, n};
      if (n == view_.iterations) {
        record_.findings.serves_limit = n;
        return {Ending::limit, n};
      }

      const Complex<double> sides = folded_by(view_.family, Complex<double>{1, 1}, {parts.re, parts.im});
      const FloatExp64 turn = slope_of_power(reflected(z, sides), view_.power);
      spread = {normalised(product(turn, reflected(spread.right, sides)) + follower.spread_of_c.right),
                normalised(product(turn, reflected(spread.up, sides)) + follower.spread_of_c.up)};
    }
  }

  // So that the next orbit may skip from its first value.
  void pad() {
    while (record_.values.size() % block_steps != 1) record_.values.push_back(to_parts({0.0, 0.0}));
  }

 private:
  void append(const Partwise<double>& parts, const BigOrbit& orbit, int crowding) {
    const std::size_t m = record_.values.size();
    progress_.throw_if_cancelled();
    progress_.advance(1);
    if (m >= 1 << 20 && std::has_single_bit(m)) require_room_for_more(m, 2 * sizeof parts);
    record_.values.push_back(parts);
    note_tie(
        record_.ties, static_cast<int>(m), whole_of(parts), [&] { return orbit.z(); }, view_.escape_radius);
    if (m == 0) return;
    record_.crowding.resize((m - 1) / block_steps + 1);
    record_.crowding.back() = static_cast<std::uint8_t>(larger(record_.crowding.back(), crowding));
  }

  const View& view_;
  OrbitRecord& record_;
  Progress& progress_;
  double log2_escape_radius_;
};

}  // namespace

OrbitRecord compute_any_orbit(const View& view, const BigComplex& centre, Progress& progress) {
  OrbitRecord record{PackedOrbit({})};
  OrbitFindings& findings = record.findings;
  AnyRecorder recorder(view, record, progress);
  const Formula formula = view.formula();
  const double pixels = std::hypot(view.width + 2.0, view.height + 2.0) / 2;
  const Spread of_view{to_floatexp(plane_offset(view, {pixels, 0})),
                       to_floatexp(plane_offset(view, {0, -pixels}))};
  if (!formula.is_julia) {
    findings.end = recorder.follow({{formula, centre}, no_spread, of_view, true});
    findings.critical_length = record.length();
    return record;
  }
  const BigFloat::Bits bits = centre.re.bits();
  const BigComplex c = julia_parameter(view, bits);
  const FloatExp64 last_bit{1, 0, -static_cast<int>(bits)};
  recorder.follow({{formula, c}, no_spread, {last_bit, floatexp_zero}, true});
  findings.critical_length = record.length();
  recorder.pad();
  findings.first_index = record.length() + 1;
  findings.end = recorder.follow({{formula, c, centre}, of_view, no_spread, false});
  return record;
}

}  // namespace warpbrot::deep
