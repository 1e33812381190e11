// `fast`'s method on a CPU: untested stretches with rollback, in rounds, with the unfinished pixels
// packed together between rounds. Several vectors advance at once, because one alone would leave the
// FMA units waiting on its own results.
//
// Wins: everywhere. Loses: a chunk's last few pixels cost as much as a full group of vectors.
#include <limits>
#include <new>

#include "base/tiling.h"
#include "cpu/chunk.h"
#include "fractal/escape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// In a wide view most pixels escape within the opening round, which tests every step.
constexpr int opening_steps = 16;
constexpr int stretch_steps = 32;
constexpr int longest_round = 4096;  // a few milliseconds, which is how long cancelling can take

template <typename T, bool WithDerivative>
class Batch {
 public:
  explicit Batch(const Chunk& chunk) : points_(chunk.grid, chunk.patch), shortcuts_(chunk.method.shortcuts) {}

  void run(const Chunk& chunk) {
    const auto samples = static_cast<int>(chunk.patch.size());
    BatchProgress progress(chunk.progress, samples, points_.limit);
    std::uint64_t done = std::min<std::uint64_t>(opening_steps, points_.limit);
    start(samples);
    for (int at = 0; at < samples; at += tested_vectors * width)
      step_and_test(all_, at, static_cast<int>(done));
    int live = gather_survivors(samples, done);

    std::uint64_t next_landmark = 0;
    while (live > 0) {
      progress.update(live, done);
      if (shortcuts_ && done >= next_landmark) {
        std::copy_n(live_.x.data(), live, landmark_x_.data());
        std::copy_n(live_.y.data(), live, landmark_y_.data());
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
  static constexpr int width = lanes<T>;
  // As many as the sixteen registers of AVX2 hold.
  static constexpr int deferred_vectors = WithDerivative ? 3 : 6;
  static constexpr int tested_vectors = 3;
  static constexpr int group = deferred_vectors * width;
  // In place of a step count: this lane takes no more steps, being interior or padding.
  static constexpr T parked = std::numeric_limits<T>::infinity();

  // The padding also keeps the arrays from landing on the same cache sets.
  template <typename Element>
  using Array = std::array<Element, chunk_samples + 112>;
  static_assert(group <= 112);

  struct Pixels {
    alignas(64) Array<T> x, y, dx, dy, c_re, c_im;
    alignas(64) Array<T> n;  // steps taken in this round

    [[nodiscard]] Orbit<T, WithDerivative> orbit(int at) const {
      if constexpr (WithDerivative) {
        return {x[at], y[at], dx[at], dy[at]};
      } else {
        return {x[at], y[at]};
      }
    }

    void copy_orbit(int at, const Pixels& from, int from_at) {
      x[at] = from.x[from_at];
      y[at] = from.y[from_at];
      if constexpr (WithDerivative) {
        dx[at] = from.dx[from_at];
        dy[at] = from.dy[from_at];
      }
    }

    void copy_pixel(int at, const Pixels& from, int from_at) {
      copy_orbit(at, from, from_at);
      c_re[at] = from.c_re[from_at];
      c_im[at] = from.c_im[from_at];
    }

    void pad(int from, int count) {
      for (Array<T>* array : {&x, &y, &dx, &dy, &c_re, &c_im}) std::fill_n(&(*array)[from], count, T(0));
      std::fill_n(&n[from], count, parked);
    }
  };

  // Orbit, stepped and squared_length of fractal/orbit.h, a vector at a time.
  struct Z {
    V x, y, dx, dy;
  };

  HWY_INLINE static Z load_z(const Pixels& pixels, int at) {
    if constexpr (WithDerivative) {
      return {load(&pixels.x[at]), load(&pixels.y[at]), load(&pixels.dx[at]), load(&pixels.dy[at])};
    } else {
      return {load(&pixels.x[at]), load(&pixels.y[at]), splat(T(0)), splat(T(0))};
    }
  }

  HWY_INLINE static void store_z(const Z& z, Pixels& pixels, int at) {
    store(z.x, &pixels.x[at]);
    store(z.y, &pixels.y[at]);
    if constexpr (WithDerivative) {
      store(z.dx, &pixels.dx[at]);
      store(z.dy, &pixels.dy[at]);
    }
  }

  HWY_INLINE static Z select(Mask<T> mask, const Z& yes, const Z& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.dx, no.dx), hn::IfThenElse(mask, yes.dy, no.dy)};
  }

  HWY_INLINE Z step(Z z, const Pixels& pixels, int at) const {
    const V two_x = hn::Add(z.x, z.x);
    if constexpr (WithDerivative) {
      const V two_y = hn::Add(z.y, z.y);
      const V dx = mul_add(two_x, z.dx, neg_mul_add(two_y, z.dy, splat(points_.pixel.re)));
      z.dy = mul_add(two_x, z.dy, mul_add(two_y, z.dx, splat(points_.pixel.im)));
      z.dx = dx;
    }
    const V c_im = load(&pixels.c_im[at]);
    const V y =
        std::is_same_v<T, float> ? mul_add(hn::Mul(z.x, z.y), splat(T(2)), c_im) : mul_add(two_x, z.y, c_im);
    z.x = mul_add(z.x, z.x, neg_mul_add(z.y, z.y, load(&pixels.c_re[at])));
    z.y = y;
    return z;
  }

  HWY_INLINE static Mask<T> inside(const Z& z, T squared_radius) {
    return hn::Le(mul_add(z.x, z.x, hn::Mul(z.y, z.y)), splat(squared_radius));
  }

  void start(int samples) {
    const PatchGrid<T> points = points_;
    for (int row = 0, at = 0; row < points.patch.height; ++row, at += points.patch.width) {
      for (int column = 0; column < points.patch.width; ++column) {
        const Complex<T> c = points.point(column, row);
        all_.c_re[at + column] = c.re;
        all_.c_im[at + column] = c.im;
      }
    }
    const T in_bulb = shortcuts_ ? parked : T(0);
    for (int at = 0; at < samples; ++at) {
      all_.x[at] = all_.y[at] = all_.dx[at] = all_.dy[at] = 0;
      all_.n[at] = in_main_bulbs(Complex<T>{all_.c_re[at], all_.c_im[at]}) ? in_bulb : T(0);
    }
    all_.pad(samples, group);
  }

  // The textbook loop, with finished lanes frozen.
  void step_and_test(Pixels& pixels, int at, int steps) const {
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

  // One untested stretch for the lanes that have taken `taken` steps. Those that end it inside keep the
  // result; the rest stay as they were. Returns whether any can go on.
  bool try_stretch(int first, int taken) {
    std::array<Z, deferred_vectors> z;
#pragma GCC unroll 8
    for (int k = 0; k < deferred_vectors; ++k) z[k] = load_z(live_, first + k * width);
    for (int i = 0; i < stretch_steps; ++i) {
#pragma GCC unroll 8
      for (int k = 0; k < deferred_vectors; ++k) z[k] = step(z[k], live_, first + k * width);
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
        const Mask<T> repeats =
            hn::And(hn::Eq(z[k].x, load(&landmark_x_[at])), hn::Eq(z[k].y, load(&landmark_y_[at])));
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
    for (int first = 0; first < live; first += group) {
      for (int taken = 0; taken + stretch_steps <= steps && try_stretch(first, taken);)
        taken += stretch_steps;
      for (int at = first; at < first + group; at += tested_vectors * width) step_and_test(live_, at, steps);
    }
  }

  [[nodiscard]] bool goes_on(const Pixels& pixels, int at, int steps) const {
    return pixels.n[at] == static_cast<T>(steps) && within(pixels.orbit(at), points_.squared_radius);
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
        all_.copy_orbit(home_[at], live_, at);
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

  // record() of fractal/escape.h, as loops that the compiler vectorises.
  void write_field(const FieldSpan& field, int samples) const {
    const PatchGrid<T> points = points_;
    std::copy_n(count_.data(), samples, field.count);
    if (float* HWY_RESTRICT fractions = field.fraction) {
      for (int at = 0; at < samples; ++at) {
        const float fraction = smooth_fraction(all_.orbit(at), points);
        fractions[at] = count_[at] != points.limit ? fraction : 0;
      }
    }
    if constexpr (WithDerivative) {
      float* HWY_RESTRICT right = field.distance_x;
      float* HWY_RESTRICT up = field.distance_y;
      WARPBROT_NO_OVERLAP
      for (int at = 0; at < samples; ++at) {
        const Complex<float> distance = distance_vector(all_.orbit(at), points);
        right[at] = count_[at] != points.limit ? distance.re : 0;
        up[at] = count_[at] != points.limit ? distance.im : 0;
      }
    }
  }

  PatchGrid<T> points_;
  bool shortcuts_;
  Pixels all_;   // by position in the chunk; a finished pixel's last orbit ends up here
  Pixels live_;  // the unfinished pixels, packed
  alignas(64) Array<T> landmark_x_;
  alignas(64) Array<T> landmark_y_;
  Array<int> home_;  // where each live pixel belongs
  Array<std::uint64_t> count_;
};

template <typename T, bool WithDerivative>
void run_batch(const Chunk& chunk, void* scratch) {
  static_assert(sizeof(Batch<T, WithDerivative>) <= SimdScratch::bytes &&
                std::is_trivially_destructible_v<Batch<T, WithDerivative>>);
  (new (scratch) Batch<T, WithDerivative>(chunk))->run(chunk);
}

void simd(const Chunk& chunk, void* scratch) {
  const bool derivative = chunk.field.detail() == Detail::distance;
  if (chunk.method.precision == Precision::f32) {
    derivative ? run_batch<float, true>(chunk, scratch) : run_batch<float, false>(chunk, scratch);
  } else {
    derivative ? run_batch<double, true>(chunk, scratch) : run_batch<double, false>(chunk, scratch);
  }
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
