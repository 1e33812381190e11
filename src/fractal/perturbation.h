// One pixel of a deep view. Its orbit is z = Z_m + dz, where Z is the reference's, and only dz is iterated.
// Every deep kernel on every back end takes exactly these moves, in whatever order among pixels.
#pragma once

#include "fractal/orbit.h"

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

// What changes only when a pixel rebases, which is to go back to the start of the reference.
template <typename N>
struct RebaseState {
  std::uint64_t steps;  // before the last rebase, so the count is steps + m
  std::uint64_t count;
  N landmark;
};

enum class Fate { goes_on, rebased, finished };

template <typename N, typename F, typename Tracker>
class Perturbation {
 public:
  using Number = N;
  using T = PartOf<N>;
  using Tracked = typename Tracker::template State<N>;
  using State = Offset<N, Tracker>;

  Perturbation(const Grid& grid, const Patch& patch, const TableSpans<N>& tables, bool shortcuts)
      : points(grid, patch),
        orbit_(tables.orbit),
        excess_(tables.excess),
        blas_(tables.blas),
        radii_(tables.radii),
        length_(tables.length),
        levels_(tables.levels),
        exponent_(grid.exponent),
        pixel_(rough(narrowed_to<N>({grid.pixel.re, grid.pixel.im, grid.exponent}))),
        // Below this, neither part is large enough for an escape.
        escape_key_(size_key(narrowed_to<N>({0.7 * grid.escape_radius, 0, 0}))),
        finer_(grid.finer_octaves * key_octave<N>),
        interior_origin_(in_rough(grid.interior.origin)),
        interior_scale_(in_rough(grid.interior.scale)),
        interior_margin_(static_cast<Rough<T>>(grid.interior.margin)),
        shortcuts_(shortcuts) {}

  PatchGrid<T> points;

  [[nodiscard]] WARPBROT_SHARED N point(int column, int row) const {
    const Complex<T> dc = points.point(column, row);
    if constexpr (std::is_same_v<N, Complex<double>>) {
      return dc;
    } else {
      return normalised(N{dc.re, dc.im, exponent_});
    }
  }

  [[nodiscard]] WARPBROT_SHARED bool is_proved_interior(int column, int row) const {
    return shortcuts_ && F::outside_body(times_plus(interior_scale_, rough(points.point(column, row)),
                                                    interior_origin_)) < -interior_margin_;
  }

  [[nodiscard]] WARPBROT_SHARED static State start() { return {normalised(N{}), normalised(Tracked{})}; }
  [[nodiscard]] WARPBROT_SHARED N reference(int m) const { return orbit_[m]; }

  [[nodiscard]] WARPBROT_SHARED int length() const { return length_; }

  // The index at which the pixel must stop: the reference's end, or the limit.
  [[nodiscard]] WARPBROT_SHARED int last_index(const RebaseState<N>& rebase) const {
    const std::uint64_t left = points.limit - rebase.steps;
    return left < static_cast<std::uint64_t>(length_) ? static_cast<int>(left) : length_;
  }

  // z = reference_value + dz.
  [[nodiscard]] WARPBROT_SHARED State stepped(const State& at, N dc, N reference_value, N z) const {
    return {F::perturbed_step(reference_value, z, at.dz, dc),
            Tracker::template stepped<F>(at.tracked(), z, pixel_)};
  }

  [[nodiscard]] WARPBROT_SHARED State skipped(const State& at, N dc, const Bla<N>& bla) const {
    return {times_plus(bla.a, at.dz, bla.b * dc), Tracker::skipped(at.tracked(), bla, pixel_)};
  }

  // The BLAs that start at index m, by level.
  struct BlaLevels {
    const Bla<N>* bla;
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

  // The longest that is valid and ends by last_m, or -1. Radii shrink as levels rise.
  [[nodiscard]] WARPBROT_SHARED int best_level(const BlaLevels& blas, int m, int key, int dc_key,
                                               int last_m) const {
    if (key >= radii_of(blas, 0).dz) return -1;
    int level = blas.top_level;
    for (; level >= 0; --level) {
      const BlaRadii radii = radii_of(blas, level);
      if (key < radii.dz && dc_key < radii.dc && end_of_bla(m, level) <= last_m) break;
    }
    return level;
  }

  // Where z is far smaller than dz, dz has lost the digits that matter, so the pixel starts the reference
  // again with dz = z. The textbook does so as soon as z is smaller at all. Waiting costs six bits, and keeps
  // neighbours at the same index, where they can share their loads.
  [[nodiscard]] WARPBROT_SHARED static bool has_cancelled(int z_key, int dz_key) {
    return z_key < dz_key - 6 * key_octave<N>;
  }

  // The cheap test after each move. Unless it holds, attend() would do nothing.
  [[nodiscard]] WARPBROT_SHARED bool needs_attention(int z_key, int dz_key, int m, int last_m) const {
    return static_cast<bool>(static_cast<int>(z_key >= escape_key_) |
                             static_cast<int>(has_cancelled(z_key, dz_key)) | static_cast<int>(m == last_m));
  }

  // What a block of steps from m needs of the reference, for pixels that take it together.
  struct Block {
    std::array<N, block_steps + 1> values;
    // Only a z below this can have cancelled, since dz is then about as large as Z.
    std::array<SizeOf<N>, block_steps> floors;
  };

  [[nodiscard]] WARPBROT_SHARED Block block_at(int m) const {
    Block block;
    for (int i = 0; i <= block_steps; ++i) block.values[i] = orbit_[m + i];
    for (int i = 0; i < block_steps; ++i) block.floors[i] = size_below(block.values[i + 1], 5);
    return block;
  }

  // Returns whether none of the steps can have needed attention, the limit apart. An orbit that has escaped
  // only grows, so that is tested once.
  WARPBROT_SHARED bool step_through(const Block& block, State& at, N dc) const {
    N z = block.values[0] + at.dz;
    SizeOf<N> least = 1;
    WARPBROT_UNROLLED
    for (int i = 0; i < block_steps; ++i) {
      at = stepped(at, dc, block.values[i], z);
      z = block.values[i + 1] + at.dz;
      const SizeOf<N> room = size_of(z) - block.floors[i];
      least = room < least ? room : least;
    }
    return static_cast<bool>(static_cast<int>(least > 0) & static_cast<int>(size_key(z) < escape_key_));
  }

  // After `rebased`, the caller sets m to 0. After `finished`, rebase.steps is the count.
  WARPBROT_SHARED Fate attend(N& dz, N z, int m, RebaseState<N>& rebase) const {
    const bool over = has_escaped(dz, z, m) || rebase.steps + m == points.limit;
    if (!over && m != length_ && !has_cancelled(size_key(z), size_key(dz))) return Fate::goes_on;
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
    return Fate::rebased;
  }

  WARPBROT_SHARED void write(const FieldSpan& field, std::size_t at, N z, const Tracked& tracked,
                             std::uint64_t count) const {
    record(field, at, points, Orbit<T, Tracker>{unscaled(z), unscaled(tracked)}, count);
  }

 private:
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
  const Bla<N>* blas_;
  const BlaRadii* radii_;
  int length_;
  int levels_;
  int exponent_;
  RoughOf<N> pixel_;
  int escape_key_;
  int finer_;
  Complex<Rough<T>> interior_origin_;
  Complex<Rough<T>> interior_scale_;
  Rough<T> interior_margin_;
  bool shortcuts_;
};

// A pixel that goes its own way, for the kernels that give each a thread.
template <typename Maths>
struct DeepPixel {
  using N = typename Maths::Number;

  typename Maths::State offset = Maths::start();
  RebaseState<N> rebase{};
  int m = 0;
  unsigned moves = 0;
  // Derived from the above by resume().
  N dc;
  N reference;
  N z;
  int key;
  int dc_key;
  int last_m;
  bool running;

  WARPBROT_SHARED void resume(const Maths& maths, N point) {
    dc = point;
    dc_key = size_key(dc);
    running = true;
    last_m = maths.last_index(rebase);
    look_up(maths);
  }

  WARPBROT_SHARED void begin(const Maths& maths, int column, int row) {
    resume(maths, maths.point(column, row));
    running = !maths.is_proved_interior(column, row);
    if (!running) rebase.steps = maths.points.limit;
  }

  WARPBROT_SHARED void step(const Maths& maths) {
    offset = maths.stepped(offset, dc, reference, z);
    arrive(maths, m + 1);
  }

  // The level of the skip to take, or -1.
  [[nodiscard]] WARPBROT_SHARED int bla_level(const Maths& maths) const {
    return Maths::has_blas(m) ? maths.best_level(maths.blas_at(m), m, key, dc_key, last_m) : -1;
  }

  WARPBROT_SHARED void skip(const Maths& maths, int level) {
    offset = maths.skipped(offset, dc, maths.blas_at(m).bla[level]);
    arrive(maths, maths.end_of_bla(m, level));
  }

  // A block of steps with one test after them. False, with nothing changed, if any needed attention.
  WARPBROT_SHARED bool try_steps(const Maths& maths) {
    if (m + block_steps >= last_m) return false;
    DeepPixel trial = *this;
    bool flagged = false;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int i = 0; i < block_steps; ++i) {
      trial.offset = maths.stepped(trial.offset, dc, trial.reference, trial.z);
      ++trial.m;
      trial.look_up(maths);
      flagged |= maths.needs_attention(size_key(trial.z), trial.key, 0, 1);
    }
    trial.moves += block_steps;
    if (!flagged) *this = trial;
    return !flagged;
  }

  WARPBROT_SHARED void take_move(const Maths& maths) {
    const int level = bla_level(maths);
    level >= 0 ? skip(maths, level) : step(maths);
  }

 private:
  WARPBROT_SHARED void look_up(const Maths& maths) {
    reference = maths.reference(m);
    z = reference + offset.dz;
    key = size_key(offset.dz);
  }

  WARPBROT_SHARED void arrive(const Maths& maths, int index) {
    m = index;
    ++moves;
    look_up(maths);
    if (!maths.needs_attention(size_key(z), key, m, last_m)) return;
    const Fate fate = maths.attend(offset.dz, z, m, rebase);
    running = fate != Fate::finished;
    if (fate != Fate::rebased) return;
    m = 0;
    last_m = maths.last_index(rebase);
    look_up(maths);
  }
};

}  // namespace warpbrot
