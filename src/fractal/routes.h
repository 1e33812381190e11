// Two ways to walk an orbit a leg at a time, for the studies that look at more than its end: directly in
// doubles, or along the reference.
#pragma once

#include "fractal/perturbation.h"

namespace warpbrot {

// What the reference has passed before an index at which a skip may start or end.
struct Milestone {
  double texture;  // the total of its marks
  int nearest;     // the index at which it was nearest to 0
};

WARPBROT_SHARED int milestone_at(int m) {
  return divide_up(m - 1, block_steps);
}

// A step, or a skip.
template <typename N>
struct Leg {
  int steps;
  RoughOf<N> slope;  // of the z after it, by the z before
  // For a skip; else null.
  const Milestone* before;
  const Milestone* after;
  int from = 0;            // the index at which it starts
  bool is_mirror = false;  // the slope is by the conjugate of z
};

// A step whose fold negates the parts that are negative in `sides`.
template <typename N, typename R>
WARPBROT_SHARED Leg<N> folded_leg(RoughOf<N> slope, Complex<R> sides) {
  const bool is_mirror = flipped_by(flipped_by(R(1), sides.re), sides.im) < 0;
  return {1, reflected(slope, Complex<R>{sides.re, sides.re}), nullptr, nullptr, 0, is_mirror};
}

template <typename F>
class DirectRoute {
 public:
  using Map = F;
  using Number = Complex<double>;
  struct Walker {
    Number z;
  };

  DirectRoute(const Grid& grid, const Patch& patch) : points(grid, patch) {}

  PatchGrid<double> points;

  // The pixel's c, and where it starts.
  [[nodiscard]] WARPBROT_SHARED Number point(int column, int row) const {
    return points.c_of<F>(points.point(column, row));
  }
  [[nodiscard]] WARPBROT_SHARED Walker first(int column, int row) const {
    return {points.first_z_of<F>(points.point(column, row))};
  }
  [[nodiscard]] WARPBROT_SHARED static Walker start(Number z) { return {z}; }
  [[nodiscard]] WARPBROT_SHARED bool has_escaped(const Walker& at) const {
    return !within(at.z, points.squared_radius);
  }
  // It never skips, so nobody asks.
  [[nodiscard]] WARPBROT_SHARED static Number reference(int /*m*/) { return {}; }

  WARPBROT_SHARED Leg<Number> advance(Walker& at, Number c, std::uint64_t /*most_steps*/) const {
    const F formula(points.formula);
    const auto leg = folded_leg<Number>(formula.derivative(at.z), folded_by(formula.family, {1, 1}, at.z));
    at.z = formula.step(at.z, c);
    return leg;
  }
};

template <typename N, typename F>
class PerturbedRoute {
  using Maths = Perturbation<N, F, Untracked>;

 public:
  using Map = F;
  using Number = N;
  struct Walker {
    N z;
    N dz;
    int m;
  };

  PerturbedRoute(const Grid& grid, const Patch& patch, const TableSpans<N>& tables,
                 const Milestone* milestones)
      : points(grid, patch), maths_(grid, patch, tables, false), milestones_(milestones) {}

  PatchGrid<PartOf<N>> points;

  [[nodiscard]] WARPBROT_SHARED N point(int column, int row) const { return maths_.point(column, row); }
  [[nodiscard]] WARPBROT_SHARED static Walker start(N z) { return {normalised(z), normalised(z), 0}; }
  [[nodiscard]] WARPBROT_SHARED Walker first(int column, int row) const {
    if constexpr (F::is_classic) {
      return start({});
    } else {
      return arrived(maths_.first_offset(column, row).dz, maths_.first_index());
    }
  }
  [[nodiscard]] WARPBROT_SHARED bool has_escaped(const Walker& at) const {
    return !within(unscaled(at.z), points.squared_radius);
  }
  [[nodiscard]] WARPBROT_SHARED N reference(int m) const { return maths_.reference(m); }

  WARPBROT_SHARED Leg<N> advance(Walker& at, N dc, std::uint64_t most_steps) const {
    const int from = at.m;
    const auto left = static_cast<std::uint64_t>(maths_.end_after(from) - from);
    const int last_m = from + static_cast<int>(most_steps < left ? most_steps : left);
    const int level =
        Maths::has_blas(from) ? maths_.best_linear_level(from, size_key(at.dz), size_key(dc), last_m) : -1;
    Leg<N> leg;
    if (level >= 0) {
      const auto& bla = maths_.blas_at(from).bla[level];
      const int to = maths_.end_of_bla(from, level);
      at.dz = maths_.skipped({at.dz, {}}, dc, bla).dz;
      leg = {to - from, rough(bla.a), milestones_ + milestone_at(from), milestones_ + milestone_at(to), from};
      if constexpr (!F::is_classic) leg.is_mirror = bla.side < 0;
    } else if constexpr (F::is_classic) {
      leg = {1, F::derivative(rough(at.z)), nullptr, nullptr};
      at.dz = maths_.stepped({at.dz, {}}, dc, maths_.reference(from), at.z).dz;
    } else {
      const HalfStep<N> step = half_step(maths_.formula(), maths_.fold_at(from), at.z, at.dz);
      leg = folded_leg<N>(maths_.formula().derivative_from(step.lower_power), step.sides);
      at.dz = dz_after(step, dc);
    }
    at = arrived(at.dz, from + leg.steps);
    return leg;
  }

  // Whether the next block_steps legs are plain steps, as long as none of them needs_attention().
  [[nodiscard]] WARPBROT_SHARED bool is_before_steps(const Walker& at, N dc, std::uint64_t most_steps) const {
    return Maths::has_blas(at.m) && at.m + block_steps < maths_.length() && most_steps >= block_steps &&
           maths_.best_linear_level(at.m, size_key(at.dz), size_key(dc), at.m + block_steps) < 0;
  }
  [[nodiscard]] WARPBROT_SHARED bool needs_attention(N z, N dz) const {
    return maths_.needs_attention(size_key(z), size_key(dz), 0, 1);
  }

 private:
  [[nodiscard]] WARPBROT_SHARED Walker arrived(N dz, int m) const {
    const N z = maths_.reference(m) + dz;
    return maths_.is_end(m) || maths_.has_cancelled(size_key(z), size_key(dz)) ? start(z) : Walker{z, dz, m};
  }

  Maths maths_;
  const Milestone* milestones_;
};

}  // namespace warpbrot
