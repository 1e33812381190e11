#include "deep/bla_table.h"

#include <algorithm>
#include <bit>

#include "base/tiling.h"

namespace warpbrot::deep {
namespace {

// dz -> a dz + b dc, while |dz| < radius. The radius is real and normalised.
struct Linear {
  FloatExp64 a;
  FloatExp64 b;
  FloatExp64 radius;
};

FloatExp64 length_of(FloatExp64 value) {
  return {std::sqrt(value.re * value.re + value.im * value.im), 0, value.exponent};
}

// `first`, then `second`: dz must be within the first's radius, and what the first makes of it within the
// second's.
Linear joined(const Linear& first, const Linear& second, int log2_reach) {
  const FloatExp64 from_c = length_of(first.b);
  const FloatExp64 room = second.radius + FloatExp64{-from_c.re, 0, from_c.exponent + log2_reach};
  const FloatExp64 growth = length_of(first.a);
  const FloatExp64 allowed =
      room.re > 0 && growth.re > 0
          ? normalised(FloatExp64{room.re / growth.re, 0, room.exponent - growth.exponent})
          : floatexp_zero;
  return {normalised(second.a * first.a), times_plus(second.a, first.b, second.b),
          size_key(allowed) < size_key(first.radius) ? allowed : first.radius};
}

template <typename N>
class Builder {
 public:
  Builder(const Reference& reference, const TableTerms& terms, const Progress& progress)
      : formula_(reference.formula()),
        orbit_(reference.orbit()),
        ties_(reference.ties()),
        terms_(terms),
        progress_(progress),
        blocks_(divide_up(reference.length() - 1, block_steps)) {
    tables_.length = reference.length();
    tables_.levels =
        blocks_ == 0 ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(blocks_ - 1))) + 1;
  }

  Tables<N> build() && {
    tables_.orbit.resize(orbit_.size());
    for (std::size_t m = 0; m < orbit_.size(); ++m) tables_.orbit[m] = narrowed_to<N>(orbit_[m]);
    if (!ties_.empty()) store_excess();
    tables_.radii.resize(first_bla_of(blocks_, tables_.levels));
    tables_.blas.resize(tables_.radii.size());
    if (blocks_ > 0) run_from(0, tables_.levels - 1);
    return std::move(tables_);
  }

 private:
  void store_excess() {
    tables_.excess.resize(tables_.orbit.size());
    for (int m = 0; m <= tables_.length; ++m) {
      const double length = unscaled(length_of(orbit_[m])).re;
      const FloatExp64 rounded{length * length - terms_.escape_radius * terms_.escape_radius, 0, 0};
      tables_.excess[m] = narrowed_to<N>(ties_.contains(m) ? ties_.at(m) : rounded);
    }
  }

  // A step drops dz^2 beside 2 Z dz. Where a pixel could escape, it must stop and be tested.
  [[nodiscard]] Linear one_step(int m) const {
    const FloatExp64 length = length_of(orbit_[m]);
    const bool may_escape = unscaled(length).re > terms_.escape_radius * (1 - 0x1p-20);
    return {step_derivative(formula_, orbit_[m]), floatexp_one,
            may_escape ? floatexp_zero
                       : normalised(FloatExp64{length.re, 0, length.exponent + terms_.log2_tolerance})};
  }

  // Stores this skip and all the shorter ones within it.
  Linear run_from(int block, int level) {
    Linear run{};
    if (level == 0) {
      progress_.throw_if_cancelled();
      const int first = 1 + block * block_steps;
      run = one_step(first);
      for (int m = first + 1; m < std::min(first + block_steps, tables_.length); ++m)
        run = joined(run, one_step(m), terms_.log2_reach);
    } else {
      run = run_from(block, level - 1);
      if (const int second = block + (1 << (level - 1)); second < blocks_)
        run = joined(run, run_from(second, level - 1), terms_.log2_reach);
    }
    const int index = first_bla_of(block, tables_.levels) + level;
    // Plain doubles cannot hold every coefficient; a skip that they cannot is never taken.
    constexpr int largest_exponent = 1000;
    const bool fits =
        !std::is_same_v<N, Complex<double>> || std::max(run.a.exponent, run.b.exponent) < largest_exponent;
    if (!fits) run.radius = floatexp_zero;
    tables_.blas[index] = Bla<N>{narrowed_to<N>(run.a), narrowed_to<N>(run.b)};
    // A key sees only the larger part of dz, which can be 0.71 of its length.
    tables_.radii[index] = run.radius.re > 0
                               ? size_key(narrowed_to<N>({0.7 * run.radius.re, 0, run.radius.exponent}))
                               : std::numeric_limits<int>::min();
    return run;
  }

  Formula formula_;
  const std::vector<FloatExp64>& orbit_;
  const EscapeTies& ties_;
  const TableTerms& terms_;
  const Progress& progress_;
  int blocks_;
  Tables<N> tables_;
};

}  // namespace

TableTerms table_terms(const Reference& reference, const View& view, Precision precision) {
  // A skip moves a sample by up to the tolerance times the reach in pixels, so large pictures get a finer
  // one.
  constexpr int loosest = -24;
  constexpr int log2_pixels_moved = -13;
  return {precision, static_cast<int>(std::ceil(reference.log2_reach(view))),
          std::min(loosest,
                   log2_pixels_moved - static_cast<int>(std::ceil(reference.log2_reach_in_pixels(view)))),
          view.escape_radius};
}

DeepTables make_tables(const Reference& reference, const TableTerms& terms, const Progress& progress) {
  return with_deep_type(terms.precision, [&]<typename N>(N /*zero*/) {
    return DeepTables{Builder<N>(reference, terms, progress).build()};
  });
}

}  // namespace warpbrot::deep
