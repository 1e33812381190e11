// `fast`'s method on a CPU: untested stretches with rollback, in rounds, with the unfinished pixels
// packed together between rounds. Several vectors advance at once, because one alone would leave the
// FMA units waiting on its own results.
//
// Wins: everywhere. Loses: a chunk's last few pixels cost as much as a full group of vectors.
#include <algorithm>
#include <limits>
#include <new>

#include "base/tiling.h"
#include "cpu/chunk.h"
#include "cpu/columns.h"
#include "fractal/orbit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/simd_number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// In a wide view most pixels escape within the opening round, which tests every step.
constexpr int opening_steps = 16;
constexpr int stretch_steps = 32;
constexpr int longest_round = 4096;  // a few milliseconds, which is how long cancelling can take

template <typename T, typename F, typename Tracker>
class Batch {
 public:
  explicit Batch(const Chunk& chunk) : points_(chunk.grid, chunk.patch), shortcuts_(chunk.method.shortcuts) {}

  void run(const Chunk& chunk) {
    const auto samples = static_cast<int>(chunk.patch.size());
    BatchProgress progress(chunk.progress, samples, points_.limit);
    std::uint64_t done = std::min<std::uint64_t>(opening_steps, points_.limit);
    start(samples);
    for (int at = 0; at < samples; at += tested_lanes) step_and_test(all_, at, static_cast<int>(done));
    int live = gather_survivors(samples, done);

    std::uint64_t next_landmark = 0;
    while (live > 0) {
      progress.update(live, done);
      if (shortcuts_ && done >= next_landmark) {
        std::copy_n(live_.z.re.values.data(), live, landmark_x_.data());
        std::copy_n(live_.z.im.values.data(), live, landmark_y_.data());
        next_landmark = 2 * done;
      }
      const std::uint64_t stretches =
          std::clamp<std::uint64_t>(done / 2 / stretch_steps, 1, longest_round / stretch_steps);
      const auto steps = static_cast<int>(std::min(stretches * stretch_steps, points_.limit - done));
      run_round(live, steps);
      live = retire_finished(live, done, steps);
      done += steps;
    }
    write_field(chunk.field, samples);
    progress.update(0, points_.limit);
  }

 private:
  using V = Vector<T>;
  using Tracked = typename Tracker::template State<Complex<T>>;
  static constexpr int width = lanes<T>;
  // As many as the sixteen registers of AVX2 hold.
  static constexpr int deferred_vectors = std::is_empty_v<Tracked> && F::is_quadratic ? 6 : 3;
  static constexpr int tested_vectors = 3;
  static constexpr int tested_lanes = tested_vectors * width;
  static constexpr int group = deferred_vectors * width;
  // In place of a step count: this lane takes no more steps, being interior or padding.
  static constexpr T parked = std::numeric_limits<T>::infinity();

  // The padding also keeps the arrays from landing on the same cache sets.
  static constexpr int padded_size = chunk_samples + 112;
  static_assert(group <= 112);
  template <typename Element>
  using Array = std::array<Element, padded_size>;

  template <int Size>
  struct Pixels {
    Column<Complex<T>, Size> z;
    Column<Tracked, Size> tracked;
    Column<Complex<T>, Size> c;
    alignas(64) std::array<T, Size> n;  // steps taken in this round

    [[nodiscard]] Orbit<T, Tracker> orbit(int at) const { return {z[at], tracked[at]}; }

    void set_orbit(int at, const Orbit<T, Tracker>& orbit) {
      z.set(at, orbit.z);
      tracked.set(at, orbit.tracked());
    }

    void copy_pixel(int at, const Pixels<padded_size>& from, int from_at) {
      set_orbit(at, from.orbit(from_at));
      c.set(at, from.c[from_at]);
    }

    void pad(int from, int count) {
      for (int at = from; at < from + count; ++at) {
        set_orbit(at, {});
        c.set(at, {});
        n[at] = parked;
      }
    }
  };

  // A vector of orbits.
  using Z = Orbit<Simd<T>, Tracker>;

  HWY_INLINE static Z load_z(const auto& pixels, int at) {
    return {load_lanes(pixels.z, at), load_lanes(pixels.tracked, at)};
  }

  HWY_INLINE static void store_z(const Z& orbit, auto& pixels, int at) {
    store_lanes(orbit.z, pixels.z, at);
    store_lanes(orbit.tracked(), pixels.tracked, at);
  }

  HWY_INLINE static Z select(Mask<T> mask, const Z& yes, const Z& no) {
    return {select_lanes(mask, yes.z, no.z), select_lanes(mask, yes.tracked(), no.tracked())};
  }

  [[nodiscard]] HWY_INLINE Z step(const Z& orbit, const auto& pixels, int at) const {
    return stepped(F(points_.formula), orbit, load_lanes(pixels.c, at),
                   Tracker::state_of(in_all_lanes(points_.c_by_pixel)));
  }

  HWY_INLINE static Mask<T> inside(const Z& orbit, T squared_radius) {
    return hn::Le(squared_length(orbit.z).lanes, splat(squared_radius));
  }

  void start(int samples) {
    const PatchGrid<T> points = points_;
    for (int row = 0, at = 0; row < points.patch.height; ++row, at += points.patch.width) {
      for (int column = 0; column < points.patch.width; ++column)
        all_.c.set(at + column, points.point(column, row));
    }
    const T if_interior = shortcuts_ ? parked : T(0);
    for (int at = 0; at < samples; ++at) {
      const Complex<T> point = all_.c[at];
      all_.set_orbit(at, first_orbit<F, Tracker>(points, point));
      all_.c.set(at, points.template c_of<F>(point));
      all_.n[at] = F::is_classic && Mandelbrot::is_plainly_interior(point) ? if_interior : T(0);
    }
    all_.pad(samples, group);
  }

  // The textbook loop, with finished lanes frozen.
  HWY_FLATTEN void step_and_test(auto& pixels, int at, int steps) const {
    std::array<Z, tested_vectors> z;
    std::array<V, tested_vectors> n;
    for (int k = 0; k < tested_vectors; ++k) {
      z[k] = load_z(pixels, at + k * width);
      n[k] = load(&pixels.n[at + k * width]);
    }
    while (true) {
      Mask<T> any = hn::FirstN(Tag<T>(), 0);
#pragma GCC unroll 8
      for (int k = 0; k < tested_vectors; ++k) {
        const Mask<T> active =
            hn::And(inside(z[k], points_.squared_radius), hn::Lt(n[k], splat(static_cast<T>(steps))));
        z[k] = select(active, step(z[k], pixels, at + k * width), z[k]);
        n[k] = hn::Add(n[k], hn::IfThenElseZero(active, splat(T(1))));
        any = hn::Or(any, active);
      }
      if (hn::AllFalse(Tag<T>(), any)) break;
    }
    for (int k = 0; k < tested_vectors; ++k) {
      store_z(z[k], pixels, at + k * width);
      store(n[k], &pixels.n[at + k * width]);
    }
  }

  template <Family Kind>
  HWY_INLINE void raise_for_a_stretch(std::array<Z, deferred_vectors>& z, int first) const {
    const AnyFormula formula({Kind, points_.formula.power});
    for (int i = 0; i < stretch_steps; ++i) {
      std::array<Complex<Simd<T>>, deferred_vectors> values;
#pragma GCC unroll 8
      for (int k = 0; k < deferred_vectors; ++k) values[k] = z[k].z;
      const auto lower = formula.lower_powers(values);
#pragma GCC unroll 8
      for (int k = 0; k < deferred_vectors; ++k)
        z[k] = stepped(formula, z[k], load_lanes(live_.c, first + k * width),
                       Tracker::state_of(in_all_lanes(points_.c_by_pixel)), lower[k]);
    }
  }

  // One untested stretch for the lanes that have taken `taken` steps. Those that end it inside keep the
  // result; the rest stay as they were. Returns whether any can go on.
  HWY_FLATTEN bool try_stretch(int first, int taken) {
    std::array<Z, deferred_vectors> z;
#pragma GCC unroll 8
    for (int k = 0; k < deferred_vectors; ++k) z[k] = load_z(live_, first + k * width);
    if constexpr (F::is_quadratic) {
      for (int i = 0; i < stretch_steps; ++i) {
#pragma GCC unroll 8
        for (int k = 0; k < deferred_vectors; ++k) z[k] = step(z[k], live_, first + k * width);
      }
    } else if (points_.formula.family == Family::mandelbrot) {
      raise_for_a_stretch<Family::mandelbrot>(z, first);
    } else if (points_.formula.family == Family::tricorn) {
      raise_for_a_stretch<Family::tricorn>(z, first);
    } else {
      raise_for_a_stretch<Family::burning_ship>(z, first);
    }

    Mask<T> any = hn::FirstN(Tag<T>(), 0);
#pragma GCC unroll 8
    for (int k = 0; k < deferred_vectors; ++k) {
      const int at = first + k * width;
      V n = load(&live_.n[at]);
      const Mask<T> kept =
          hn::And(inside(z[k], points_.safe_squared_radius), hn::Eq(n, splat(static_cast<T>(taken))));
      store_z(select(kept, z[k], load_z(live_, at)), live_, at);
      n = hn::IfThenElse(kept, splat(static_cast<T>(taken + stretch_steps)), n);
      if (shortcuts_) {
        // An exact repeat of z is a cycle for ever.
        const Mask<T> repeats = hn::And(hn::Eq(z[k].z.re.lanes, load(&landmark_x_[at])),
                                        hn::Eq(z[k].z.im.lanes, load(&landmark_y_[at])));
        n = hn::IfThenElse(hn::And(kept, repeats), splat(parked), n);
      }
      store(n, &live_.n[at]);
      any = hn::Or(any, kept);
    }
    return !hn::AllFalse(Tag<T>(), any);
  }

  void run_round(int live, int steps) {
    std::fill_n(live_.n.data(), live, T(0));
    live_.pad(live, group);
    std::fill_n(&landmark_x_[live], group, T(0));
    std::fill_n(&landmark_y_[live], group, T(0));
    int waiting = 0;
    for (int first = 0; first < live; first += group) {
      for (int taken = 0; taken + stretch_steps <= steps && try_stretch(first, taken);)
        taken += stretch_steps;
      const int before = waiting;
      for (int at = first; at < first + group; ++at) {
        waiting_[waiting] = at;
        waiting += live_.n[at] < static_cast<T>(steps) ? 1 : 0;
      }
      if (waiting - before <= group / 2) continue;
      waiting = before;
      for (int at = first; at < first + group; at += tested_lanes) step_and_test(live_, at, steps);
    }
    for (int first = 0; first < waiting; first += tested_lanes)
      test_together(&waiting_[first], std::min(tested_lanes, waiting - first), steps);
  }

  // The few pixels of each group that a stretch took too far. In place, each would hold up a whole vector.
  void test_together(const int* places, int count, int steps) {
    Pixels<tested_lanes> few;
    for (int i = 0; i < count; ++i) {
      few.copy_pixel(i, live_, places[i]);
      few.n[i] = live_.n[places[i]];
    }
    few.pad(count, tested_lanes - count);
    step_and_test(few, 0, steps);
    for (int i = 0; i < count; ++i) {
      live_.set_orbit(places[i], few.orbit(i));
      live_.n[places[i]] = few.n[i];
    }
  }

  [[nodiscard]] bool goes_on(const Pixels<padded_size>& pixels, int at, int steps) const {
    return pixels.n[at] == static_cast<T>(steps) && within(pixels.z[at], points_.squared_radius);
  }

  [[nodiscard]] std::uint64_t count_of(T n, std::uint64_t done) const {
    return n == parked ? points_.limit : done + static_cast<int>(n);
  }

  int gather_survivors(int samples, std::uint64_t steps) {
    int live = 0;
    for (int at = 0; at < samples; ++at) {
      count_[at] = count_of(all_.n[at], 0);
      if (count_[at] == steps && steps < points_.limit && goes_on(all_, at, static_cast<int>(steps))) {
        live_.copy_pixel(live, all_, at);
        landmark_x_[live] = landmark_y_[live] = 0;
        home_[live++] = at;
      }
    }
    return live;
  }

  int retire_finished(int live, std::uint64_t done, int steps) {
    const bool last_round = done + steps == points_.limit;
    int kept = 0;
    for (int at = 0; at < live; ++at) {
      if (last_round || !goes_on(live_, at, steps)) {
        all_.set_orbit(home_[at], live_.orbit(at));
        count_[home_[at]] = count_of(live_.n[at], done);
        continue;
      }
      if (kept != at) {
        live_.copy_pixel(kept, live_, at);
        landmark_x_[kept] = landmark_x_[at];
        landmark_y_[kept] = landmark_y_[at];
        home_[kept] = home_[at];
      }
      ++kept;
    }
    return kept;
  }

  // record(), as loops that the compiler vectorises.
  void write_field(const FieldSpan& shared_field, int samples) const {
    const PatchGrid<T> points = points_;
    const FieldSpan field = shared_field;
    std::copy_n(count_.data(), samples, field.count);
    if (field.channels().empty()) return;
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < samples; ++at) record_channels<F>(field, at, points, all_.orbit(at), count_[at]);
  }

  PatchGrid<T> points_;
  bool shortcuts_;
  Pixels<padded_size> all_;   // by position in the chunk; a finished pixel's last orbit ends up here
  Pixels<padded_size> live_;  // the unfinished pixels, packed
  alignas(64) Array<T> landmark_x_;
  alignas(64) Array<T> landmark_y_;
  Array<int> home_;     // where each live pixel belongs
  Array<int> waiting_;  // live pixels that must repeat their last stretch
  Array<std::uint64_t> count_;
};

template <typename Kind>
void run_batch(const Chunk& chunk, void* scratch) {
  static_assert(sizeof(Kind) <= SimdScratch::bytes && std::is_trivially_destructible_v<Kind>);
  (new (scratch) Kind(chunk))->run(chunk);
}

void simd(const Chunk& chunk, void* scratch) {
  with_iteration(chunk.grid, chunk.field, [&]<typename F, typename Tracker>(F, Tracker) {
    chunk.method.precision == Precision::f32 ? run_batch<Batch<float, F, Tracker>>(chunk, scratch)
                                             : run_batch<Batch<double, F, Tracker>>(chunk, scratch);
  });
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(simd);

void iterate_simd(const Chunk& chunk, const SimdScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(simd)(chunk, scratch.data());
}

}  // namespace warpbrot::cpu
#endif
