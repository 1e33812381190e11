#include "deep/series_run.h"

#include <algorithm>

namespace warpbrot::deep {
namespace {

using Term = Complex<Unfused>;
template <int Terms>
using Polynomial = SeriesRun::Polynomial<Terms>;

Term times(Term term, double factor) {
  return unfused({term.re.value * factor, term.im.value * factor});
}

// a b / whole, which must be within a double's range.
Term share_of(FloatExp64 a, FloatExp64 b, FloatExp64 inverse_of_whole) {
  return unfused(unscaled(product(product(a, b), inverse_of_whole)));
}

FloatExp64 widened(Term term) {
  return normalised(FloatExp64{term.re.value, term.im.value, 0});
}

FloatExp64 inverse_of(FloatExp64 real) {
  return {1 / real.re, 0, -real.exponent};
}

// The first terms of a b.
template <int Terms, typename A, typename B>
Polynomial<Terms> multiplied(const A& a, const B& b) {
  Polynomial<Terms> result;
  WARPBROT_UNROLLED
  for (int power = 0; power < Terms; ++power) {
    result[power] = a[0] * b[power];
    WARPBROT_UNROLLED
    for (int i = 1; i <= power; ++i) result[power] = times_plus(a[i], b[power - i], result[power]);
  }
  return result;
}

// The first terms of outer(x inner(x)), by Horner's rule.
template <int Terms, typename Inner>
Polynomial<Terms> composed(const Term* outer, const Inner& inner) {
  Polynomial<Terms> result{outer[0]};
  if constexpr (Terms > 1)
    std::ranges::copy(multiplied<Terms - 1>(composed<Terms - 1>(outer + 1, inner), inner), &result[1]);
  return result;
}

// What a step adds to the bends, for each unit of dz. Near the escape radius it is more than 1 / |2Z|, so
// that no pixel can pass the radius within a skip.
FloatExp64 weight_of(FloatExp64 length, double escape_radius) {
  const double room = 2 * (escape_radius * (1 - 0x1p-20) - unscaled(length).re);
  if (length.re == 0 || !(room > 0)) return {1, 0, exponent_limit};
  return room < unscaled(length).re ? FloatExp64{0.5 / room, 0, 0}
                                    : FloatExp64{0.5 / length.re, 0, -length.exponent};
}

}  // namespace

SeriesRun series_of(std::span<const FloatExp64> values, double escape_radius) {
  // So few products stay in range without being normalised.
  SeriesRun run{
      floatexp_one, floatexp_zero, floatexp_zero, floatexp_zero, floatexp_zero, {unfused({1, 0})}, {}};
  struct Step {
    FloatExp64 a;
    FloatExp64 b;
    FloatExp64 over_2z;
  };
  std::array<Step, series_leaf_steps> steps;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const FloatExp64 z = values[i];
    const FloatExp64 length = length_of(z);
    const FloatExp64 weight = weight_of(length, escape_radius);
    if (weight.exponent == exponent_limit) {
      run.bend_by_dz = run.bend_by_dc = weight;
      return run;
    }
    const double inverse = 0.5 / (length.re * length.re);
    steps[i] = {run.a, run.b, {z.re * inverse, -z.im * inverse, -z.exponent}};
    run.bend_by_dz = run.bend_by_dz + product(length_of(run.a), weight);
    // A single step does not bend by dc, but y needs a scale all the same.
    run.bend_by_dc = run.bend_by_dc + (i == 0 ? weight : product(length_of(run.b), weight));
    run.a = normalised(product(doubled(z), run.a));
    run.b = normalised(product(doubled(z), run.b) + floatexp_one);
  }
  run.bend_by_dz = normalised(run.bend_by_dz);
  run.bend_by_dc = normalised(run.bend_by_dc);

  const FloatExp64 dz_by_x = inverse_of(run.bend_by_dz);
  const FloatExp64 dc_by_y = inverse_of(run.bend_by_dc);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // dz / 2Z is about by_x x + by_y y.
    const Term by_x = share_of(steps[i].a, steps[i].over_2z, dz_by_x);
    const Term by_y = share_of(steps[i].b, steps[i].over_2z, dc_by_y);
    const auto cc = multiplied<series_degree - 1>(run.c, run.c);
    const auto cq = multiplied<series_cross_terms - 1>(run.c, run.q);
    for (int k = 0; k < series_cross_terms; ++k) {
      run.q[k] = times_plus(doubled(by_y), run.c[k], run.q[k]);
      if (k > 0) run.q[k] = times_plus(doubled(by_x), cq[k - 1], run.q[k]);
    }
    for (int k = 1; k < series_degree; ++k) run.c[k] = times_plus(by_x, cc[k - 1], run.c[k]);
    const FloatExp64 added = product(product(steps[i].b, steps[i].b), dc_by_y);
    run.b_by_y = normalised(product(doubled(values[i]), run.b_by_y) + added);
  }
  return run;
}

SeriesRun joined(const SeriesRun& first, const SeriesRun& second) {
  SeriesRun run{};
  run.a = normalised(product(second.a, first.a));
  run.b = normalised(product(second.a, first.b) + second.b);
  run.bend_by_dz = normalised(first.bend_by_dz + product(length_of(first.a), second.bend_by_dz));
  run.bend_by_dc =
      normalised(first.bend_by_dc + second.bend_by_dc + product(length_of(first.b), second.bend_by_dz));

  // Each half's x and y are shares of the whole's. The second's x is x inner(x) + second_x_by_y y.
  const FloatExp64 dz_by_x = inverse_of(run.bend_by_dz);
  const FloatExp64 dc_by_y = inverse_of(run.bend_by_dc);
  const double first_x = unscaled(product(first.bend_by_dz, dz_by_x)).re;
  const double first_y = unscaled(product(first.bend_by_dc, dc_by_y)).re;
  const double second_y = unscaled(product(second.bend_by_dc, dc_by_y)).re;
  const Term second_x_by_x = share_of(first.a, second.bend_by_dz, dz_by_x);
  const Term second_x_by_y = share_of(first.b, second.bend_by_dz, dc_by_y);

  Polynomial<series_degree> c;
  Polynomial<series_degree> inner;
  Polynomial<series_cross_terms> q;
  Polynomial<series_cross_terms> slope;   // of the second's x C(x)
  Polynomial<series_cross_terms> from_y;  // what y adds to the second's C + y Q
  double power = 1;
  for (int k = 0; k < series_degree; ++k, power *= first_x) {
    c[k] = times(first.c[k], power);
    inner[k] = second_x_by_x * c[k];
    if (k >= series_cross_terms) continue;
    q[k] = times(first.q[k], power * first_y);
    slope[k] = times(second.c[k], k + 1);
    from_y[k] = times_plus(second_x_by_y, times(second.c[k + 1], k + 2), times(second.q[k], second_y));
  }
  run.c = multiplied<series_degree>(c, composed<series_degree>(second.c.data(), inner));
  const auto carried = multiplied<series_cross_terms>(q, composed<series_cross_terms>(slope.data(), inner));
  const auto added = multiplied<series_cross_terms>(c, composed<series_cross_terms>(from_y.data(), inner));
  for (int k = 0; k < series_cross_terms; ++k) run.q[k] = carried[k] + added[k];

  const Term bends_b = times_plus(second.c[1], second_x_by_y, times(second.q[0], second_y));
  const FloatExp64 between =
      product(first.b_by_y, widened(unfused({first_y, 0}))) + product(first.b, widened(bends_b));
  run.b_by_y =
      normalised(product(second.a, between) + product(second.b_by_y, widened(unfused({second_y, 0}))));
  return run;
}

}  // namespace warpbrot::deep
