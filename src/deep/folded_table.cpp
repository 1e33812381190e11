#include "deep/folded_table.h"

#include <algorithm>

#include "deep/linear_run.h"

namespace warpbrot::deep {
namespace {

// A FoldedBla. No step in it drops more than by_dz |dz| + by_dc |dc| of its own dz; those two are real.
struct FoldedRun {
  FloatExp64 a;
  FloatExp64 b;
  FloatExp64 b_of_conjugate;
  bool is_mirror;
  FloatExp64 by_dz;
  FloatExp64 by_dc;

  void forbid_beyond(int exponent) {
    if (std::max({a.exponent, b.exponent, b_of_conjugate.exponent}) >= exponent) by_dz = never;
  }
};

// `first`, then `second`.
FoldedRun joined(FoldedRun first, const FoldedRun& second) {
  if (second.is_mirror) {
    first = {conjugate(first.a), conjugate(first.b_of_conjugate),
             conjugate(first.b), !first.is_mirror,
             first.by_dz,        first.by_dc};
  }
  const FloatExp64 most_of_dc = length_of(first.b) + length_of(first.b_of_conjugate);
  return {normalised(product(second.a, first.a)),
          normalised(product(second.a, first.b) + second.b),
          normalised(product(second.a, first.b_of_conjugate) + second.b_of_conjugate),
          first.is_mirror,
          greater(greater(first.by_dz, normalised(product(length_of(first.a), second.by_dz))),
                  second.by_dz.exponent >= exponent_limit / 2 ? never : floatexp_zero),
          greater(first.by_dc, normalised(product(most_of_dc, second.by_dz) + second.by_dc))};
}

FoldedRun run_of_one_step(const Partwise<double>& parts, Formula formula, double escape_radius) {
  const FloatExp64 z = whole_of(parts);
  const Complex<double> sides = folded_by(formula.family, Complex<double>{1, 1}, {parts.re, parts.im});
  // The step drops (d - 1) dz / 2Z of itself.
  FloatExp64 by_dz = normalised(times_real(reciprocal(length_of(z)), formula.power - 1));
  bool stops = reaches(z, escape_radius * (1 - 0x1p-20)) || (z.re == 0 && z.im == 0);
  if (formula.family == Family::burning_ship) {
    // At the tolerance, each of dz and dc then goes under half of the way to the nearer fold.
    const int nearer = std::min(parts.re_exponent, parts.im_exponent);
    by_dz = greater(by_dz, {1, 0, log2_bla_tolerance + 3 - nearer});
    stops = stops || parts.re == 0 || parts.im == 0;
  }
  return {times_real(slope_of_power(reflected(z, sides), formula.power), sides.re),
          formula.is_julia ? floatexp_zero : floatexp_one,
          floatexp_zero,
          sides.re != sides.im,
          stops ? never : by_dz,
          floatexp_zero};
}

template <typename N>
void send_orbit(const Reference& reference, const typename TableSource<N>::Sink& sink) {
  using T = PartOf<N>;
  constexpr std::size_t piece_steps = 1 << 16;
  const std::span<const Partwise<double>> all(reference.record().values);
  for (std::size_t first = 0; first < all.size(); first += piece_steps) {
    const auto some = all.subspan(first, std::min(piece_steps, all.size() - first));
    std::vector<FloatExp64> values(some.size());
    std::ranges::transform(some, values.begin(), whole_of);
    send_values<N>(reference, static_cast<int>(first), values, sink);
    if (reference.formula().family != Family::burning_ship) continue;
    std::vector<Partwise<T>> parts(some.size());
    std::ranges::transform(some, parts.begin(), [](const Partwise<double>& each) {
      return Partwise<T>{static_cast<T>(each.re), static_cast<T>(each.im), each.re_exponent,
                         each.im_exponent};
    });
    sink({.first_index = static_cast<int>(first), .parts = parts});
  }
}

template <typename N>
void send_blas(const Reference& reference, const typename TableSource<N>::Sink& sink,
               const Progress& progress) {
  const TableSizes sizes = linear_sizes_for(reference);
  if (sizes.levels == 0) return;
  require_memory(1.0 * sizes.blas * (sizeof(FoldedBla<N>) + sizeof(BlaRadii)),
                 "the skips of so long an orbit");
  std::vector<FoldedBla<N>> blas(sizes.blas);
  std::vector<BlaRadii> radii(sizes.blas);
  const OrbitRecord& record = reference.record();
  const auto step_at = [&](int m) {
    return run_of_one_step(record.values[m], reference.formula(), reference.escape_radius());
  };
  const auto of_block = [&](int block) {
    progress.throw_if_cancelled();
    const int first = 1 + block * block_steps;
    FoldedRun run = step_at(first);
    for (int m = first + 1; m < std::min(first + block_steps, sizes.length); ++m)
      run = joined(run, step_at(m));
    run.by_dz.exponent += crowding_of(record, block);
    run.by_dc.exponent += crowding_of(record, block);
    return run;
  };
  run_from<N>(0, sizes.levels - 1, 0, blocks_of(reference), of_block,
              [&](int block, int level, const FoldedRun& run) {
                const int at = first_bla_of(block, sizes.levels) + level;
                blas[at] = {narrowed_to<N>(run.a), narrowed_to<N>(run.b), narrowed_to<N>(run.b_of_conjugate),
                            run.is_mirror ? -1.0F : 1.0F};
                radii[at] = linear_radii<N>(run.by_dz, run.by_dc);
              });
  sink({.radii = radii, .folded_blas = blas});
}

}  // namespace

std::shared_ptr<const DeepTables> make_folded_tables(const std::shared_ptr<const Reference>& reference,
                                                     Precision precision) {
  TableSizes sizes = linear_sizes_for(*reference);
  sizes.are_folded = true;
  sizes.has_parts = reference->formula().family == Family::burning_ship;
  sizes.critical_length = reference->record().findings.critical_length;
  sizes.first_index = reference->record().findings.first_index;
  return with_deep_type(precision, [&]<typename N>(N /*zero*/) {
    return std::make_shared<const DeepTables>(
        std::in_place_type<TableSource<N>>, sizes,
        [reference](const typename TableSource<N>::Sink& sink, const Progress& progress) {
          send_orbit<N>(*reference, sink);
          send_blas<N>(*reference, sink, progress);
        });
  });
}

}  // namespace warpbrot::deep
