// A skip by a BLA and its series.
#pragma once

#include "fractal/deep_tables.h"

namespace warpbrot {

template <typename N>
struct SeriesSkip {
  N dz;
  Bla<RoughOf<N>> derivatives;  // of dz by the dz before, and by dc
};

// a (1 + share), not normalised.
template <typename N, typename R>
WARPBROT_SHARED N grown_by(N a, Complex<R> share) {
  using T = PartOf<N>;
  const Complex<T> parts{a.re, a.im};
  Complex<T> grown;
  if constexpr (std::is_same_v<T, R>) {
    grown = times_plus(parts, share, parts);
  } else {
    const Complex<R> growth = rough(parts) * share;
    grown = parts + Complex<T>{{growth.re, 0}, {growth.im, 0}};
  }
  a.re = grown.re;
  a.im = grown.im;
  return a;
}

template <typename N>
WARPBROT_SHARED SeriesSkip<N> skip_by_series(const Bla<N>& bla, const Series<N>& series, N dz, N dc) {
  using Term = typename Series<N>::Term;
  const N wide_y = times_power_of_two(dc, series.log2_y_by_dc);
  const Term x = unscaled(rough(times_power_of_two(dz, series.log2_x_by_dz)));
  const Term y = unscaled(rough(wide_y));

  // Horner's rule for bend = C(x) - 1 + y Q(x), its slope, and Q.
  Term bend = series.c[series_degree - 2];
  Term slope = bend;
  Term q = series.q[series_cross_terms - 1];
  WARPBROT_UNROLLED
  for (int power = series_degree - 2; power >= 0; --power) {
    Term term = power > 0 ? series.c[power - 1] : y * series.q[0];
    if (power > 0 && power < series_cross_terms) term = times_plus(y, series.q[power], term);
    if (power < series_degree - 2) slope = times_plus(slope, x, bend);
    if (power < series_cross_terms - 1) q = times_plus(q, x, series.q[power]);
    bend = times_plus(bend, x, term);
  }

  const N b = times_plus(series.b_by_y, wide_y, bla.b);
  RoughOf<N> dz_q = times_power_of_two(rough(dz), series.log2_y_by_dc);
  const Term turned = Term{dz_q.re, dz_q.im} * q;
  dz_q.re = turned.re;
  dz_q.im = turned.im;
  return {times_plus(bla.a, grown_by(dz, bend), b * dc),
          {grown_by(rough(bla.a), times_plus(slope, x, bend)),
           times_plus(rough(bla.a), dz_q, times_plus(rough(series.b_by_y), rough(wide_y), rough(b)))}};
}

}  // namespace warpbrot
