// One pixel of a deep view. Its orbit is z = Z_m + dz, where Z is the reference's, and only dz is iterated.
// Every deep kernel on every back end takes exactly these moves, in whatever order among pixels.
#pragma once

#include "base/tiling.h"
#include "fractal/any_step.h"
#include "fractal/orbit.h"
#include "fractal/series.h"

namespace warpbrot {

// What changes in every move.
template <typename N, typename Tracker>
struct Offset {
  N dz;
  typename Tracker::template State<N> state;

  [[nodiscard]] WARPBROT_SHARED auto tracked() const { return state; }
};

// As for Orbit.
template <typename N>
struct Offset<N, Untracked> {
  N dz;

  Offset() = default;
  WARPBROT_SHARED Offset(const N& value, Nothing /*state*/) : dz(value) {}
  [[nodiscard]] WARPBROT_SHARED static Nothing tracked() { return {}; }
};

constexpr unsigned first_credit = 2048;
constexpr int long_skip_level = 12;

// What changes only when a pixel rebases, which is to go back to the start of the reference.
template <typename N>
struct RebaseState {
  std::uint64_t steps;  // before the last rebase, so the count is steps + m; it may start below 0, and wrap
  std::uint64_t count;
  N landmark;
  unsigned allowance = first_credit;  // see credit_of()
};

// Skips scatter pixels that would otherwise step together at the arithmetic's full rate, so they must earn
// their keep. A pixel gains a move of credit for each block that it passes. Without credit, as in a dense
// place, it takes only long skips.
WARPBROT_SHARED int credit_of(unsigned allowance, int m, unsigned moves) {
  return static_cast<int>(allowance + static_cast<unsigned>(m) / block_steps - moves);
}

// Which of the BLAs that start at an index a pixel takes.
struct Skip {
  int level = -1;  // none
  bool by_series = false;

  WARPBROT_SHARED explicit operator bool() const { return level >= 0; }
};

enum class Fate { goes_on, rebased, finished };

// F is Mandelbrot or AnyFormula.
template <typename N, typename F, typename Tracker>
class Perturbation {
 public:
  static constexpr bool is_classic = F::is_classic;
  using Number = N;
  using T = PartOf<N>;
  using Tracked = typename Tracker::template State<N>;
  using State = Offset<N, Tracker>;
  using Linear = std::conditional_t<is_classic, Bla<N>, FoldedBla<N>>;

  Perturbation(const Grid& grid, const Patch& patch, const TableSpans<N>& tables, bool shortcuts)
      : points(grid, patch),
        orbit_(tables.orbit),
        excess_(tables.excess),
        blas_(blas_in(tables)),
        radii_(tables.radii),
        series_(tables.series),
        series_radii_(tables.series_radii),
        length_(tables.length),
        levels_(tables.levels),
        exponent_(grid.exponent),
        c_by_pixel_(tangents_if(!grid.formula.is_julia, grid)),
        // Below this, neither part is large enough for an escape.
        escape_key_(size_key(narrowed_to<N>({0.7 * grid.escape_radius, 0, 0}))),
        finer_(grid.finer_octaves * key_octave<N>),
        series_finer_(series_finer_for(grid.finer_octaves)),
        interior_origin_(in_rough(grid.interior.origin)),
        interior_scale_(in_rough(grid.interior.scale)),
        interior_margin_(static_cast<Rough<T>>(grid.interior.margin)),
        shortcuts_(shortcuts),
        first_z_by_pixel_(tangents_if(grid.formula.is_julia, grid)),
        parts_(tables.parts),
        critical_length_(tables.critical_length),
        first_index_(tables.first_index),
        cancelling_keys_(cancelling_octaves * key_octave<N> / (grid.formula.power - 1)) {}

  PatchGrid<T> points;

  // The pixel's dc.
  [[nodiscard]] WARPBROT_SHARED N point(int column, int row) const {
    return is_julia() ? normalised(N{}) : offset_of(column, row);
  }

  // Where the pixel starts.
  [[nodiscard]] WARPBROT_SHARED int first_index() const { return is_classic ? 0 : first_index_; }
  [[nodiscard]] WARPBROT_SHARED State first_offset(int column, int row) const {
    return is_julia() ? State{offset_of(column, row), Tracker::state_of(first_z_by_pixel_)} : start();
  }

  [[nodiscard]] WARPBROT_SHARED bool is_proved_interior(int column, int row) const {
    return is_classic && shortcuts_ &&
           Mandelbrot::outside_body(times_plus(interior_scale_, rough(points.point(column, row)),
                                               interior_origin_)) < -interior_margin_;
  }

  [[nodiscard]] WARPBROT_SHARED static State start() { return {normalised(N{}), normalised(Tracked{})}; }
  [[nodiscard]] WARPBROT_SHARED const N& reference(int m) const {
    // Which lets a GPU read a pair of doubles with one instruction.
    return static_cast<const N*>(__builtin_assume_aligned(orbit_, 16))[m];
  }

  [[nodiscard]] WARPBROT_SHARED int length() const { return length_; }
  [[nodiscard]] WARPBROT_SHARED int escape_key() const { return escape_key_; }
  [[nodiscard]] WARPBROT_SHARED RoughOf<N> pixel() const { return c_by_pixel_.right; }
  [[nodiscard]] WARPBROT_SHARED F formula() const { return F(points.formula); }
  [[nodiscard]] WARPBROT_SHARED bool is_end(int m) const {
    return m == length_ || (!is_classic && m == critical_length_);
  }
  // Of the reference that this index is in.
  [[nodiscard]] WARPBROT_SHARED int end_after(int m) const {
    return !is_classic && m <= critical_length_ ? critical_length_ : length_;
  }

  // The index at which the pixel must stop: the reference's end, or the limit.
  [[nodiscard]] WARPBROT_SHARED int last_index(const RebaseState<N>& rebase) const {
    const std::uint64_t left = points.limit - rebase.steps;
    const int end = !is_classic && rebase.count > 0 ? critical_length_ : length_;
    return left < static_cast<std::uint64_t>(end) ? static_cast<int>(left) : end;
  }

  // For the classic formula. z = reference_value + dz.
  [[nodiscard]] WARPBROT_SHARED State stepped(const State& at, N dc, N reference_value, N z) const {
    return {F::perturbed_step(reference_value, z, at.dz, dc),
            tracked_step<Tracker>(F(), at.tracked(), z, by_c())};
  }

  // For the others, whose step ends with this.
  [[nodiscard]] WARPBROT_SHARED State stepped(const State& at, N dc, const HalfStep<N>& step) const {
    return {dz_after(step, dc), tracked_after(step, formula(), at.tracked(), by_c())};
  }
  [[nodiscard]] WARPBROT_SHARED Fold<N> fold_at(int m) const {
    return {points.formula.family, reference(m), parts_, m};
  }

  [[nodiscard]] WARPBROT_SHARED State skipped(const State& at, N dc, const FoldedBla<N>& bla) const {
    return {bla(at.dz, dc), Tracker::skipped(at.tracked(), bla, by_c())};
  }

  [[nodiscard]] WARPBROT_SHARED State skipped(const State& at, N dc, const Bla<N>& entry) const {
    const Bla<N> bla = *static_cast<const Bla<N>*>(__builtin_assume_aligned(&entry, 16));
    return {times_plus(bla.a, at.dz, bla.b * dc), Tracker::skipped(at.tracked(), bla, by_c())};
  }

  [[nodiscard]] WARPBROT_SHARED State skipped(const State& at, N dc, const Bla<N>& bla,
                                              const Series<N>& series) const {
    const SeriesSkip<N> skip = skip_by_series(bla, series, at.dz, dc);
    return {skip.dz, Tracker::skipped(at.tracked(), skip.derivatives, by_c())};
  }

  // The BLAs that start at index m, by level.
  struct BlaLevels {
    const Linear* bla;
    const BlaRadii* radii;
    int top_level;
  };

  [[nodiscard]] WARPBROT_SHARED static bool has_blas(int m) { return (m & (block_steps - 1)) == 1; }

  [[nodiscard]] WARPBROT_SHARED BlaLevels blas_at(int m) const {
    const auto block = static_cast<int>(static_cast<unsigned>(m) / block_steps);
    const int first = first_bla_of(block, levels_);
    return {blas_ + first, radii_ + first, block == 0 ? levels_ - 1 : bits_set((block - 1) & ~block)};
  }

  [[nodiscard]] WARPBROT_SHARED int end_of_bla(int m, int level) const {
    return smaller(m + (block_steps << level), length_);
  }

  // The keys that this view's pixels must be below.
  [[nodiscard]] WARPBROT_SHARED BlaRadii radii_of(const BlaLevels& blas, int level) const {
    const BlaRadii radii = blas.radii[level];
    return {radii.dz - finer_, radii.dc - finer_};
  }

  // These two are for a level from series_level to the top one at m.
  [[nodiscard]] WARPBROT_SHARED const Series<N>& series_at(int m, int level) const {
    return series_[series_index(m, level)];
  }
  [[nodiscard]] WARPBROT_SHARED BlaRadii series_radii_at(int m, int level) const {
    const BlaRadii radii = series_radii_[series_index(m, level)];
    return {radii.dz - series_finer_.dz, radii.dc - series_finer_.dc};
  }

  // The lowest level that a pixel may take. The whole reference always counts as long.
  [[nodiscard]] WARPBROT_SHARED int lowest_level(bool has_credit) const {
    return has_credit ? 0 : larger(smaller(long_skip_level, levels_ - 1), 0);
  }

  // The longest that is valid and ends by last_m; without its series if that will do. Radii shrink as levels
  // rise.
  [[nodiscard]] WARPBROT_SHARED Skip best_skip(int m, int key, int dc_key, int last_m, int lowest) const {
    const BlaLevels blas = blas_at(m);
    if (lowest > blas.top_level) return {};
    const auto admits = [&](BlaRadii radii, int level) {
      return static_cast<bool>(static_cast<int>(key < radii.dz) & static_cast<int>(dc_key < radii.dc) &
                               static_cast<int>(end_of_bla(m, level) <= last_m));
    };
    const auto is_linear = [&](int level) { return admits(radii_of(blas, level), level); };
    const auto is_series = [&](int level) { return admits(series_radii_at(m, level), level); };

    // Where skips gain little, the lowest levels decide.
    int level = -1;
    if (is_linear(lowest)) {
      level = blas.top_level > lowest && is_linear(lowest + 1) ? blas.top_level : lowest;
      while (level > lowest + 1 && !is_linear(level)) --level;
    }
    lowest = larger(larger(level + 1, lowest), series_level);
    if (!is_classic || lowest > blas.top_level || !is_series(lowest)) return {level, false};
    level = blas.top_level;
    while (level > lowest && !is_series(level)) --level;
    return {level, true};
  }

  // The longest without a series, or -1. Within it, the pixel's orbit is the reference's to seven digits.
  [[nodiscard]] WARPBROT_SHARED int best_linear_level(int m, int key, int dc_key, int last_m) const {
    const BlaLevels blas = blas_at(m);
    int level = 0;
    for (; level <= blas.top_level; ++level) {
      const BlaRadii radii = radii_of(blas, level);
      if (key >= radii.dz || dc_key >= radii.dc || end_of_bla(m, level) > last_m) break;
    }
    return level - 1;
  }

  // Where z is far smaller than dz, dz has lost the digits that matter, so the pixel starts the reference
  // again with dz = z. The textbook does so as soon as z is smaller at all. Waiting costs six bits, and keeps
  // neighbours at the same index, where they can share their loads. A higher power loses them sooner.
  [[nodiscard]] WARPBROT_SHARED bool has_cancelled(int z_key, int dz_key) const {
    return z_key < dz_key - (is_classic ? cancelling_octaves * key_octave<N> : cancelling_keys_);
  }

  [[nodiscard]] WARPBROT_SHARED bool may_have_escaped(int z_key) const { return z_key >= escape_key_; }

  // The cheap test after each move. Unless it holds, attend() would do nothing.
  [[nodiscard]] WARPBROT_SHARED bool needs_attention(int z_key, int dz_key, int m, int last_m) const {
    return static_cast<bool>(static_cast<int>(may_have_escaped(z_key)) |
                             static_cast<int>(has_cancelled(z_key, dz_key)) | static_cast<int>(m == last_m));
  }

  // After `rebased`, the caller sets m to 0. After `finished`, rebase.steps is the count.
  WARPBROT_SHARED Fate attend(N& dz, N z, int m, unsigned moves, RebaseState<N>& rebase) const {
    const bool over = has_escaped(dz, z, m) || rebase.steps + m == points.limit;
    if (!over && !is_end(m) && !has_cancelled(size_key(z), size_key(dz))) return Fate::goes_on;
    rebase.steps += m;
    if (over) return Fate::finished;
    dz = normalised(z);
    // dz is now the whole state, so an exact repeat is a cycle for ever (Brent's method).
    if (shortcuts_ && rebase.count > 0 && identical(dz, rebase.landmark)) {
      rebase.steps = points.limit;
      return Fate::finished;
    }
    if ((rebase.count & (rebase.count + 1)) == 0) rebase.landmark = dz;
    ++rebase.count;
    // Now and then a pixel without credit tries again, as its orbit may have changed its ways.
    const bool is_trusted = credit_of(rebase.allowance, m, moves) > 0 || rebase.count % 16 == 0;
    rebase.allowance = moves + (is_trusted ? first_credit : 0);
    return Fate::rebased;
  }

  WARPBROT_SHARED void write(const FieldSpan& field, std::size_t at, N z, const Tracked& tracked,
                             std::uint64_t count) const {
    record<F>(field, at, points, Orbit<T, Tracker>{unscaled(z), unscaled(tracked)}, count);
  }

 private:
  static constexpr int cancelling_octaves = 6;

  static const Linear* blas_in(const TableSpans<N>& tables) {
    if constexpr (is_classic) {
      return tables.blas;
    } else {
      return tables.folded_blas;
    }
  }

  static Tangents<RoughOf<N>> tangents_if(bool wanted, const Grid& grid) {
    const auto in_units = [&](Complex<double> step) {
      const int exponent = grid.exponent - log2_tangent_unit(grid.formula);
      return rough(
          narrowed_to<N>(wanted ? FloatExp<double>{step.re, step.im, exponent} : FloatExp<double>{}));
    };
    return {in_units(grid.pixel.right), in_units(grid.pixel.up)};
  }

  [[nodiscard]] WARPBROT_SHARED bool is_julia() const { return !is_classic && points.formula.is_julia; }
  [[nodiscard]] WARPBROT_SHARED Tracked by_c() const { return Tracker::state_of(c_by_pixel_); }

  [[nodiscard]] WARPBROT_SHARED N offset_of(int column, int row) const {
    const Complex<T> offset = points.point(column, row);
    if constexpr (std::is_same_v<N, Complex<double>>) {
      return offset;
    } else {
      return normalised(N{offset.re, offset.im, exponent_});
    }
  }

  // What a series leaves out falls with x^6 and y^2, but what floats lose in rounding it falls only with x.
  static BlaRadii series_finer_for(int octaves) {
    const int for_floats = std::is_same_v<T, FloatPair> ? octaves - 3 : 0;
    return {larger(divide_up(octaves, series_degree), for_floats) * key_octave<N>,
            divide_up(octaves, 2) * key_octave<N>};
  }

  [[nodiscard]] WARPBROT_SHARED int series_index(int m, int level) const {
    return first_series_of(static_cast<int>(static_cast<unsigned>(m) / block_steps), levels_) + level -
           series_level;
  }

  static Complex<Rough<T>> in_rough(Complex<double> a) {
    return {static_cast<Rough<T>>(a.re), static_cast<Rough<T>>(a.im)};
  }

  [[nodiscard]] WARPBROT_SHARED bool has_escaped(N dz, N z, int m) const {
    if (excess_ == nullptr) return !within(unscaled(z), points.squared_radius);
    // Rounding z would lose a tiny dz, and |z|^2 - |Z|^2 is the real part of conj(Z + z) dz.
    N sum = orbit_[m] + z;
    sum.im = -sum.im;
    return static_cast<Rough<T>>(times_plus(sum, dz, excess_[m]).re) > 0;
  }

  const N* orbit_;
  const N* excess_;
  const Linear* blas_;
  const BlaRadii* radii_;
  const Series<N>* series_;
  const BlaRadii* series_radii_;
  int length_;
  int levels_;
  int exponent_;
  Tangents<RoughOf<N>> c_by_pixel_;
  int escape_key_;
  int finer_;
  BlaRadii series_finer_;
  Complex<Rough<T>> interior_origin_;
  Complex<Rough<T>> interior_scale_;
  Rough<T> interior_margin_;
  bool shortcuts_;
  Tangents<RoughOf<N>> first_z_by_pixel_;
  const Partwise<T>* parts_;
  int critical_length_;
  int first_index_;
  int cancelling_keys_;
};

}  // namespace warpbrot
