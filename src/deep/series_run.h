// The series of a run of steps of z^2 + c, as the host builds it: for a few steps, and then by joining runs.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "deep/big_orbit.h"
#include "fractal/deep_tables.h"

namespace warpbrot::deep {

// dz -> a dz (C(x) + y Q(x)) + (b + b_by_y y) dc, where x = bend_by_dz dz and y = bend_by_dc dc.
//
// A step multiplies the linear map's dz by 1 + dz / 2Z, and |x| + |y| is the sum of those shares' lengths. So
// no term is larger than its like in 1 / (1 - x - y), which bounds the terms that are left out.
struct SeriesRun {
  template <int Terms>
  using Polynomial = std::array<Complex<Unfused>, Terms>;

  FloatExp64 a;
  FloatExp64 b;
  FloatExp64 b_by_y;
  FloatExp64 bend_by_dz;  // real, as is the next; with an exponent near the limit if no pixel may skip
  FloatExp64 bend_by_dc;
  Polynomial<series_degree> c;
  Polynomial<series_cross_terms> q;

  void forbid_beyond(int exponent) {
    if (std::max({a.exponent, b.exponent, b_by_y.exponent}) >= exponent) bend_by_dz = {1, 0, exponent_limit};
  }
};

constexpr int series_leaf_steps = block_steps << series_level;

// Of the steps from these values of the reference, at most series_leaf_steps of them.
SeriesRun series_of(std::span<const FloatExp64> values, double escape_radius);
// `first`, then `second`.
SeriesRun joined(const SeriesRun& first, const SeriesRun& second);

// As kernels read it.
template <typename N>
Series<N> narrowed_series(const SeriesRun& run) {
  using R = Rough<PartOf<N>>;
  const auto times = [](Complex<Unfused> term, double factor) {
    return Complex<R>{static_cast<R>(term.re.value * factor), static_cast<R>(term.im.value * factor)};
  };
  Series<N> series{};
  series.b_by_y = narrowed_to<N>(product(run.b_by_y, {run.bend_by_dc.re, 0, 0}));
  series.log2_x_by_dz = run.bend_by_dz.exponent;
  series.log2_y_by_dc = run.bend_by_dc.exponent;
  double power = 1;
  for (int i = 0; i < series_degree; ++i, power *= run.bend_by_dz.re) {
    if (i > 0) series.c[i - 1] = times(run.c[i], power);
    if (i < series_cross_terms) series.q[i] = times(run.q[i], power * run.bend_by_dc.re);
  }
  return series;
}

}  // namespace warpbrot::deep
