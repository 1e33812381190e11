// `fast`'s method on a CPU: untested stretches with rollback, in rounds, with the unfinished pixels
// packed together between rounds. Several vectors advance at once, because one alone would leave the
// FMA units waiting on its own results. Where each step must be tested, escaped lanes run on, and their
// results are read from a trail.
//
// Wins: everywhere. Loses: a chunk's last few pixels cost as much as a full group of vectors.
#include <algorithm>
#include <bit>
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
constexpr int opening_pixels = 192;
constexpr int stretch_steps = 32;
constexpr int longest_round = 4096;  // a few milliseconds, which is how long cancelling can take

template <typename T, typename F, typename Tracker>
class Batch {
 public:
  explicit Batch(const Chunk& chunk)
      : points_(chunk.grid, chunk.patch), field_(chunk.field), shortcuts_(chunk.method.shortcuts) {}

  void run(const Chunk& chunk) {
    const auto samples = static_cast<int>(chunk.patch.size());
    BatchProgress progress(chunk.progress, samples, points_.limit);
    std::uint64_t done = std::min<std::uint64_t>(opening_steps, points_.limit);
    int live = run_opening(static_cast<int>(done));

    std::uint64_t next_landmark = 0;
    while (live > 0) {
      progress.update(live, done);
      if (shortcuts_ && done >= next_landmark) {
        for (int at = 0; at < live; at += width) store_lanes(load_lanes(live_.z, at), landmarks_, at);
        next_landmark = 2 * done;
      }
      const std::uint64_t stretches =
          std::clamp<std::uint64_t>(done / 2 / stretch_steps, 1, longest_round / stretch_steps);
      const auto steps = static_cast<int>(std::min(stretches * stretch_steps, points_.limit - done));
      run_round(live, steps);
      live = retire_finished(live_, live, done, steps, 0);
      done += steps;
    }
    points_.is_stretched ? write_channels<true>(samples) : write_channels<false>(samples);
    progress.update(0, points_.limit);
  }

 private:
  using V = Vector<T>;
  using CountTag = hn::RebindToSigned<Tag<T>>;
  using Counts = hn::Vec<CountTag>;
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

  template <int Size>
  struct Orbits {
    Column<Complex<T>, Size> z;
    Column<Tracked, Size> tracked;

    [[nodiscard]] Orbit<T, Tracker> orbit(int at) const { return {z[at], tracked[at]}; }

    void set_orbit(int at, const Orbit<T, Tracker>& orbit) {
      z.set(at, orbit.z);
      tracked.set(at, orbit.tracked());
    }
  };

  template <int Size>
  struct Pixels : Orbits<Size> {
    Column<Complex<T>, Size> c;
    alignas(64) std::array<T, Size> n;  // steps taken in this round
    std::array<int, Size> home;         // the place in the chunk

    void pad(int from, int count) {
      for (int at = from; at < from + count; ++at) {
        this->set_orbit(at, {});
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

  // Small whole numbers lie in the last bits of this one's significand. AVX2 has no conversion for 64 bits.
  static constexpr T unit_ulp = 1 / std::numeric_limits<T>::epsilon();
  HWY_INLINE static V as_real(Counts counts) {
    return hn::Sub(hn::Or(hn::BitCast(Tag<T>(), counts), splat(unit_ulp)), splat(unit_ulp));
  }
  HWY_INLINE static Counts as_counts(V whole) {
    return hn::BitCast(CountTag(), hn::Xor(hn::Add(whole, splat(unit_ulp)), splat(unit_ulp)));
  }

  // A few rows at a time, so that a pixel which escapes at once never leaves the first-level cache. Returns
  // how many do not.
  int run_opening(int steps) {
    const Patch& patch = points_.patch;
    const int rows = std::max(1, opening_pixels / patch.width);
    int live = 0;
    for (int row = 0; row < patch.height; row += rows) {
      const int count = start(row, std::min(row + rows, patch.height));
      for (int at = 0; at < count; at += tested_lanes) step_and_test(fresh_, at, steps);
      store_in_order(row * patch.width, count);
      live = retire_finished(fresh_, count, 0, steps, live);
    }
    return live;
  }

  HWY_NOINLINE int start(int first_row, int end_row) {
    const PatchGrid<T> points = points_;
    int count = 0;
    for (int row = first_row; row < end_row; ++row, count += points.patch.width) {
      const auto place_row = [&] {
        for (int column = 0; column < points.patch.width; ++column)
          fresh_.c.set(count + column, points.point(column, row));
      };
      // Alike on purpose: the first is vectorised, as the compiler knows that it reads no spots.
      // NOLINTNEXTLINE(bugprone-branch-clone,misc-redundant-expression)
      points.spots == nullptr ? place_row() : place_row();
    }
    const T if_interior = shortcuts_ ? parked : T(0);
    for (int at = 0; at < count; ++at) {
      const Complex<T> point = fresh_.c[at];
      fresh_.set_orbit(at, first_orbit<F, Tracker>(points, point));
      fresh_.c.set(at, points.template c_of<F>(point));
      fresh_.n[at] = F::is_classic && Mandelbrot::is_plainly_interior(point) ? if_interior : T(0);
      fresh_.home[at] = first_row * points.patch.width + at;
    }
    fresh_.pad(count, tested_lanes);
    return count;
  }

  [[nodiscard]] static std::uint64_t count_of(T n, std::uint64_t done, std::uint64_t limit) {
    return n == parked ? limit : done + static_cast<int>(n);
  }

  // The results of all the fresh pixels, which vectorises. Those that go on are stored again later.
  HWY_NOINLINE void store_in_order(int first, int count) {
    const std::uint64_t limit = points_.limit;
    std::uint64_t* const counts = field_.count + first;
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < count; ++at) counts[at] = count_of(fresh_.n[at], 0, limit);
    if (field_.channels().empty()) return;
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < count; ++at) last_.set_orbit(first + at, fresh_.orbit(at));
  }

  // The textbook loop, until each lane has escaped or has taken `steps` in this round.
  void step_and_test(auto& pixels, int at, int steps) {
    while (follow_trail(pixels, at, steps)) continue;
  }

  // Freezing each lane as it escapes would cost more than the step. So all of them run on and leave a trail,
  // from which each takes the orbit at which it should have stopped. Returns whether any must go further.
  HWY_FLATTEN bool follow_trail(auto& pixels, int at, int steps) {
    const T squared_radius = points_.squared_radius;
    std::array<Z, tested_vectors> z;
    std::array<Mask<T>, tested_vectors> active;
    std::array<Counts, tested_vectors> taken;
    for (int k = 0; k < tested_vectors; ++k) {
      z[k] = load_z(pixels, at + k * width);
      active[k] = hn::Lt(load(&pixels.n[at + k * width]), splat(static_cast<T>(steps)));
      taken[k] = hn::Zero(CountTag());
      store_z(z[k], trail_, k * width);
    }
    const int length = std::min(steps, stretch_steps);
    for (int i = 1; i <= length; ++i) {
      Mask<T> any = hn::FirstN(Tag<T>(), 0);
#pragma GCC unroll 8
      for (int k = 0; k < tested_vectors; ++k) {
        active[k] = hn::And(active[k], inside(z[k], squared_radius));
        taken[k] = hn::Sub(taken[k], hn::BitCast(CountTag(), hn::VecFromMask(Tag<T>(), active[k])));
        z[k] = step(z[k], pixels, at + k * width);
        store_z(z[k], trail_, i * tested_lanes + k * width);
        any = hn::Or(any, active[k]);
      }
      if (hn::AllFalse(Tag<T>(), any)) break;
    }

    bool goes_further = false;
    alignas(64) std::array<hn::TFromD<CountTag>, tested_lanes> stops;
    for (int k = 0; k < tested_vectors; ++k) {
      const V n = load(&pixels.n[at + k * width]);
      const V left = hn::Max(hn::Sub(splat(static_cast<T>(steps)), n), splat(T(0)));
      const V more = hn::Min(as_real(taken[k]), left);
      store(hn::Add(n, more), &pixels.n[at + k * width]);
      hn::Store(as_counts(more), CountTag(), &stops[k * width]);
      goes_further |= !hn::AllFalse(Tag<T>(), hn::And(active[k], hn::Lt(more, left)));
    }
#pragma GCC unroll 4
    for (int lane = 0; lane < tested_lanes; ++lane)
      pixels.set_orbit(at + lane, trail_.orbit(static_cast<int>(stops[lane]) * tested_lanes + lane));
    return goes_further;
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
        const Complex<Simd<T>> landmark = load_lanes(landmarks_, at);
        const Mask<T> repeats =
            hn::And(hn::Eq(z[k].z.re.lanes, landmark.re.lanes), hn::Eq(z[k].z.im.lanes, landmark.im.lanes));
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
    for (int at = live; at < live + group; ++at) landmarks_.set(at, {});
    int waiting = 0;
    for (int first = 0; first < live; first += group) {
      for (int taken = 0; taken + stretch_steps <= steps && try_stretch(first, taken);)
        taken += stretch_steps;
      const int before = waiting;
      for (int half = first; half < first + group; half += tested_lanes) {
        std::uint64_t late = lanes_where(half, tested_lanes, [&](int at) HWY_ATTR {
          return hn::Lt(load(&live_.n[at]), splat(static_cast<T>(steps)));
        });
        for (; late != 0; late &= late - 1) waiting_[waiting++] = half + std::countr_zero(late);
      }
      if (waiting - before <= group / 2) continue;
      waiting = before;
      for (int at = first; at < first + group; at += tested_lanes) step_and_test(live_, at, steps);
    }
    for (int first = 0; first < waiting; first += tested_lanes)
      test_together(&waiting_[first], std::min(tested_lanes, waiting - first), steps);
  }

  // A bit for each of up to 64 lanes. A branch on each would be mispredicted.
  HWY_INLINE static std::uint64_t lanes_where(int first, int count, auto test) {
    std::uint64_t bits = 0;
    for (int lane = 0; lane < count; lane += width) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(Tag<T>(), test(first + lane), bytes.data());
      bits |= static_cast<std::uint64_t>(bytes[0] | bytes[1] << 8) << lane;
    }
    return bits;
  }

  // The few pixels of each group that a stretch took too far. In place, each would hold up a whole vector.
  void test_together(const int* places, int count, int steps) {
    Pixels<tested_lanes> few;
    for (int i = 0; i < count; ++i) {
      const int at = places[i];
      few.set_orbit(i, live_.orbit(at));
      few.c.set(i, live_.c[at]);
      few.n[i] = live_.n[at];
    }
    few.pad(count, tested_lanes - count);
    step_and_test(few, 0, steps);
    for (int i = 0; i < count; ++i) {
      const int at = places[i];
      live_.set_orbit(at, few.orbit(i));
      live_.n[at] = few.n[i];
    }
  }

  // Stores the results of the finished live pixels, and packs the rest into `live_` after the first `kept`.
  // Returns how many it then holds.
  HWY_NOINLINE HWY_FLATTEN int retire_finished(const Pixels<padded_size>& pixels, int count,
                                               std::uint64_t done, int steps, int kept) {
    const std::uint64_t limit = points_.limit;
    const T squared_radius = points_.squared_radius;
    const T whole_round = done + steps < limit ? static_cast<T>(steps) : T(-1);
    const bool has_channels = !field_.channels().empty();
    const bool has_landmarks = shortcuts_ && done > 0;
    std::uint64_t* const counts = field_.count;
    for (int first = 0; first < count; first += 64) {
      const int lanes_here = std::min(64, count - first);
      const std::uint64_t all = ~std::uint64_t{0} >> (64 - lanes_here);
      std::uint64_t staying = all & lanes_where(first, lanes_here, [&](int at) HWY_ATTR {
                                return hn::And(hn::Eq(load(&pixels.n[at]), splat(whole_round)),
                                               inside(load_z(pixels, at), squared_radius));
                              });
      if (staying == all && &pixels == &live_ && kept == first) {
        kept += lanes_here;
        continue;
      }
      for (std::uint64_t finished = &pixels == &live_ ? all ^ staying : 0; finished != 0;
           finished &= finished - 1) {
        const int at = first + std::countr_zero(finished);
        const int home = pixels.home[at];
        counts[home] = count_of(pixels.n[at], done, limit);
        if (has_channels) last_.set_orbit(home, pixels.orbit(at));
      }
      for (; staying != 0; staying &= staying - 1, ++kept) {
        const int at = first + std::countr_zero(staying);
        live_.set_orbit(kept, pixels.orbit(at));
        live_.c.set(kept, pixels.c[at]);
        live_.home[kept] = pixels.home[at];
        if (has_landmarks) landmarks_.set(kept, landmarks_[at]);
      }
    }
    return kept;
  }

  // record_channels(), as a loop that the compiler vectorises. It does so only if it knows `is_stretched`.
  template <bool IsStretched>
  HWY_NOINLINE void write_channels(int samples) const {
    PatchGrid<T> points = points_;
    points.is_stretched = IsStretched;
    const FieldSpan field = field_;
    if (field.channels().empty()) return;
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < samples; ++at)
      record_channels<F>(field, at, points, last_.orbit(at), field.count[at]);
  }

  PatchGrid<T> points_;
  FieldSpan field_;
  bool shortcuts_;
  Orbits<(stretch_steps + 1) * tested_lanes> trail_;
  Pixels<padded_size> fresh_;  // in the opening round
  Pixels<padded_size> live_;   // the unfinished pixels, packed
  Column<Complex<T>, padded_size> landmarks_;
  Orbits<padded_size> last_;              // of the finished pixels, by place in the chunk
  std::array<int, padded_size> waiting_;  // live pixels that must repeat their last stretch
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
