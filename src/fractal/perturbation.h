// One pixel of a deep view. Its orbit is w = Z_m + z, where Z is the reference's, and only z is iterated.
// Every deep kernel on every back end takes exactly these turns, in whatever order among pixels.
#pragma once

#include "fractal/deep_tables.h"
#include "fractal/escape.h"
#include "numbers/wide.h"

namespace warpbrot {

template <typename N>
using SlopeOf = decltype(rough(N{}));

// What changes in every turn. `slope` is dw by the pixel's column, and stays 0 unless it is asked for.
template <typename N>
struct Offset {
  N z;
  SlopeOf<N> slope;
};

// What changes only when a pixel goes back to the start of the reference.
template <typename N>
struct Laps {
  std::uint64_t steps;  // before this lap, so the count is steps + m
  std::uint64_t done;
  N landmark;
};

enum class Fate { goes_on, rebased, finished };

template <typename N, bool Slope>
class Perturbation {
 public:
  using T = PartOf<N>;

  Perturbation(const Grid& grid, const Patch& patch, const DeepPointers& tables, bool shortcuts)
      : sampler(grid, patch),
        orbit_(static_cast<const N*>(tables.orbit)),
        excess_(static_cast<const N*>(tables.excess)),
        skips_(static_cast<const Skip<N>*>(tables.skips)),
        radii_(tables.radii),
        length_(tables.length),
        levels_(tables.levels),
        exponent_(grid.exponent),
        pixel_(rough(narrowed_to<N>({grid.pixel.re, grid.pixel.im, grid.exponent}))),
        // Below this, neither part is large enough for an escape.
        escape_key_(size_key(narrowed_to<N>({0.7 * grid.escape_radius, 0, 0}))),
        shortcuts_(shortcuts) {}

  Sampler<T> sampler;

  [[nodiscard]] WARPBROT_SHARED N point(int column, int row) const {
    const Complex<T> c = sampler.point(column, row);
    if constexpr (std::is_same_v<N, Complex<double>>) {
      return c;
    } else {
      return normalised(N{c.re, c.im, exponent_});
    }
  }

  [[nodiscard]] WARPBROT_SHARED static Offset<N> start() {
    return {normalised(N{}), normalised(SlopeOf<N>{})};
  }
  [[nodiscard]] WARPBROT_SHARED N reference(int m) const { return orbit_[m]; }

  // The index at which this lap ends: the reference's end, or the limit.
  [[nodiscard]] WARPBROT_SHARED int end_of_lap(const Laps<N>& laps) const {
    const std::uint64_t left = sampler.limit - laps.steps;
    return left < static_cast<std::uint64_t>(length_) ? static_cast<int>(left) : length_;
  }

  // z -> (2 Z + z) z + c, where w = Z + z.
  [[nodiscard]] WARPBROT_SHARED Offset<N> stepped(Offset<N> at, N c, N reference_value, N w) const {
    if constexpr (Slope) at.slope = times_plus(doubled(rough(w)), at.slope, pixel_);
    at.z = times_plus(reference_value + w, at.z, c);
    return at;
  }

  [[nodiscard]] WARPBROT_SHARED Offset<N> skipped(Offset<N> at, N c, const Skip<N>& skip) const {
    if constexpr (Slope) at.slope = times_plus(rough(skip.a), at.slope, rough(skip.b) * pixel_);
    at.z = times_plus(skip.a, at.z, skip.b * c);
    return at;
  }

  // The skips that start at index m, by level.
  struct Skips {
    const Skip<N>* skip;
    const int* radius;
    int top_level;
  };

  [[nodiscard]] WARPBROT_SHARED static bool has_skips(int m) { return (m & (block_steps - 1)) == 1; }

  [[nodiscard]] WARPBROT_SHARED Skips skips_at(int m) const {
    const auto block = static_cast<int>(static_cast<unsigned>(m) / block_steps);
    const int first = first_skip_of(block, levels_);
    return {skips_ + first, radii_ + first, block == 0 ? levels_ - 1 : bits_set((block - 1) & ~block)};
  }

  [[nodiscard]] WARPBROT_SHARED int end_of_skip(int m, int level) const {
    return smaller(m + (block_steps << level), length_);
  }

  // The longest that is valid and stays within the lap, or -1. Radii shrink as levels rise.
  [[nodiscard]] WARPBROT_SHARED int best_level(const Skips& skips, int m, int key, int lap_end) const {
    if (key >= skips.radius[0]) return -1;
    int level = skips.top_level;
    while (level >= 0 && (key >= skips.radius[level] || end_of_skip(m, level) > lap_end)) --level;
    return level;
  }

  // Where w is far smaller than z, z has lost the digits that matter, so the pixel starts the reference again
  // with z = w. The textbook does so as soon as w is smaller at all. Waiting costs six bits, and keeps
  // neighbours at the same index, where they can share their loads.
  [[nodiscard]] WARPBROT_SHARED static bool has_cancelled(int w_key, int z_key) {
    return w_key < z_key - 6 * key_octave<N>;
  }

  // The cheap test after each turn. Unless it holds, attend() would do nothing.
  [[nodiscard]] WARPBROT_SHARED bool needs_attention(int w_key, int z_key, int m, int lap_end) const {
    return static_cast<bool>(static_cast<int>(w_key >= escape_key_) |
                             static_cast<int>(has_cancelled(w_key, z_key)) | static_cast<int>(m == lap_end));
  }

  // After `rebased`, the caller sets m to 0. After `finished`, laps.steps is the count.
  WARPBROT_SHARED Fate attend(N& z, N w, int m, Laps<N>& laps) const {
    const bool over = has_escaped(z, w, m) || laps.steps + m == sampler.limit;
    if (!over && m != length_ && !has_cancelled(size_key(w), size_key(z))) return Fate::goes_on;
    laps.steps += m;
    if (over) return Fate::finished;
    z = normalised(w);
    // z is now the whole state, so an exact repeat is a cycle for ever (Brent's method).
    if (shortcuts_ && laps.done > 0 && identical(z, laps.landmark)) {
      laps.steps = sampler.limit;
      return Fate::finished;
    }
    if ((laps.done & (laps.done + 1)) == 0) laps.landmark = z;
    ++laps.done;
    return Fate::rebased;
  }

  WARPBROT_SHARED void write(const FieldSpan& field, std::size_t at, N w, SlopeOf<N> slope,
                             std::uint64_t count) const {
    const Complex<T> value = unscaled(w);
    if constexpr (Slope) {
      record(field, at, sampler, Orbit<T, true>{value.re, value.im, unscaled(slope).re, unscaled(slope).im},
             count);
    } else {
      record(field, at, sampler, Orbit<T, false>{value.re, value.im}, count);
    }
  }

 private:
  [[nodiscard]] WARPBROT_SHARED bool has_escaped(N z, N w, int m) const {
    const Complex<T> value = unscaled(w);
    if (excess_ == nullptr) return !within(Orbit<T, false>{value.re, value.im}, sampler.squared_radius);
    // Rounding w would lose a tiny z, and |w|^2 - |Z|^2 is the real part of conj(Z + w) z.
    N sum = orbit_[m] + w;
    sum.im = -sum.im;
    return static_cast<Rough<T>>(times_plus(sum, z, excess_[m]).re) > 0;
  }

  const N* orbit_;
  const N* excess_;
  const Skip<N>* skips_;
  const int* radii_;
  int length_;
  int levels_;
  int exponent_;
  SlopeOf<N> pixel_;
  int escape_key_;
  bool shortcuts_;
};

// A pixel that goes its own way, for the kernels that give each a thread.
template <typename N, bool Slope>
struct DeepPixel {
  using Maths = Perturbation<N, Slope>;

  Offset<N> offset = Maths::start();
  Laps<N> laps{};
  int m = 0;
  unsigned turns = 0;
  // Derived from the above by resume().
  N c;
  N reference;
  N w;
  int key;
  int lap_end;
  bool running;

  WARPBROT_SHARED void resume(const Maths& maths, int column, int row) {
    c = maths.point(column, row);
    running = true;
    lap_end = maths.end_of_lap(laps);
    look_up(maths);
  }

  WARPBROT_SHARED void step(const Maths& maths) {
    offset = maths.stepped(offset, c, reference, w);
    arrive(maths, m + 1);
  }

  // The level of the skip to take, or -1.
  [[nodiscard]] WARPBROT_SHARED int skip_level(const Maths& maths) const {
    return Maths::has_skips(m) ? maths.best_level(maths.skips_at(m), m, key, lap_end) : -1;
  }

  WARPBROT_SHARED void skip(const Maths& maths, int level) {
    offset = maths.skipped(offset, c, maths.skips_at(m).skip[level]);
    arrive(maths, maths.end_of_skip(m, level));
  }

  // A block of steps with one test after them. False, with nothing changed, if any needed attention.
  WARPBROT_SHARED bool try_steps(const Maths& maths) {
    if (m + block_steps >= lap_end) return false;
    DeepPixel trial = *this;
    bool flagged = false;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int i = 0; i < block_steps; ++i) {
      trial.offset = maths.stepped(trial.offset, c, trial.reference, trial.w);
      ++trial.m;
      trial.look_up(maths);
      flagged |= maths.needs_attention(size_key(trial.w), trial.key, 0, 1);
    }
    trial.turns += block_steps;
    if (!flagged) *this = trial;
    return !flagged;
  }

  WARPBROT_SHARED void take_turn(const Maths& maths) {
    const int level = skip_level(maths);
    level >= 0 ? skip(maths, level) : step(maths);
  }

 private:
  WARPBROT_SHARED void look_up(const Maths& maths) {
    reference = maths.reference(m);
    w = reference + offset.z;
    key = size_key(offset.z);
  }

  WARPBROT_SHARED void arrive(const Maths& maths, int index) {
    m = index;
    ++turns;
    look_up(maths);
    if (!maths.needs_attention(size_key(w), key, m, lap_end)) return;
    const Fate fate = maths.attend(offset.z, w, m, laps);
    running = fate != Fate::finished;
    if (fate != Fate::rebased) return;
    m = 0;
    lap_end = maths.end_of_lap(laps);
    look_up(maths);
  }
};

}  // namespace warpbrot
