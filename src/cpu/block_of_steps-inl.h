// A block of perturbed steps for a group of pixels at one index, in registers and with one verdict after
// them. Compiled once for each instruction set.
#if defined(WARPBROT_CPU_BLOCK_OF_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_BLOCK_OF_STEPS_INL_H
#undef WARPBROT_CPU_BLOCK_OF_STEPS_INL_H
#else
#define WARPBROT_CPU_BLOCK_OF_STEPS_INL_H
#endif

#include "cpu/simd_number-inl.h"
#include "fractal/perturbation.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// Loops run over whole groups, which need no scalar tail.
constexpr int group = HWY_MAX_BYTES >= 64 ? 16 : 8;

template <typename Maths>
struct GroupAfterSteps {
  Column<typename Maths::Number, group> dz;
  Column<typename Maths::Tracked, group> tracked;
  // Above 0 unless z may have cancelled. When it does, dz is about as large as Z, so z is under Z / 32.
  Column<std::conditional_t<std::is_same_v<typename Maths::Number, Complex<double>>, double, int>, group>
      room;
};

// For floatexp, which the compiler vectorises.
template <typename Maths, typename N = typename Maths::Number>
class BlockOfSteps {
 public:
  WARPBROT_SHARED BlockOfSteps(const Maths& maths, int m) : maths_(maths), m_(m) {}

  template <typename Lanes>
  WARPBROT_SHARED void take(const Lanes& lanes, int first, GroupAfterSteps<Maths>& HWY_RESTRICT after) const {
    for (int i = 0; i < group; ++i) {
      after.dz.set(i, lanes.dz[first + i]);
      after.tracked.set(i, lanes.tracked[first + i]);
      after.room.set(i, 1);
    }
    for (int step = 0; step < block_steps; ++step) {
      const N reference = maths_.reference(m_ + step);
      const int floor = size_key(reference) - 5 * key_octave<N>;
      WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
      for (int i = 0; i < group; ++i) {
        const N z = reference + after.dz[i];
        const auto to = maths_.stepped({after.dz[i], after.tracked[i]}, lanes.dc[first + i], reference, z);
        after.dz.set(i, to.dz);
        after.tracked.set(i, to.tracked());
        after.room.set(i, smaller(after.room[i], size_key(z) - floor));
      }
    }
  }

 private:
  const Maths& maths_;
  int m_;
};

// A vector of pixels in plain doubles.
template <typename F, typename Tracker>
struct SomePixels {
  using Z = Complex<Simd<double>>;

  Z dz;
  typename Tracker::template State<Z> tracked;
  Vector<double> room = splat(1.0);

  template <typename Lanes>
  SomePixels(const Lanes& from, int at)
      : dz(load_lanes(from.dz, at)), tracked(load_lanes(from.tracked, at)) {}

  // Negated. With room for the corners of a square, and above where squares underflow.
  static double floor_at(Complex<double> value) {
    return -std::max(squared_length(value) * 0x1p-10, 0x1p-1000);
  }

  // Returns z, and notes how far above the floor it is.
  Z look(Complex<double> value, double floor) {
    const Z z = in_all_lanes(value) + dz;
    room = hn::Min(room, fused(z.re, z.re, fused(z.im, z.im, {splat(floor)})).lanes);
    return z;
  }

  void step(Complex<double> value, double floor, const Z& dc, const Z& pixel) {
    const Z z = look(value, floor);
    dz = F::perturbed_step(in_all_lanes(value), z, dz, dc);
    tracked = tracked_step<Tracker>(F(), tracked, z, pixel);
  }
};

template <typename F, typename Tracker>
class BlockOfSteps<Perturbation<Complex<double>, F, Tracker>, Complex<double>> {
 public:
  using Maths = Perturbation<Complex<double>, F, Tracker>;

  BlockOfSteps(const Maths& maths, int m) : pixel_(maths.pixel()) {
    for (int step = 0; step < block_steps; ++step) {
      values_[step] = maths.reference(m + step);
      floors_[step] = Some::floor_at(values_[step]);
    }
  }

  template <typename Lanes>
  WARPBROT_SHARED void take(const Lanes& from, int first, GroupAfterSteps<Maths>& after) const {
    // Two vectors at a time, so that one's operations fill the other's waits.
    for (int at = 0; at < group; at += 2 * lanes<double>) take_two(from, first, at, after);
  }

 private:
  using Some = SomePixels<F, Tracker>;

  template <typename Lanes>
  HWY_FLATTEN void take_two(const Lanes& from, int first, int at, GroupAfterSteps<Maths>& after) const {
    const int next = at + lanes<double>;
    Some a(from, first + at);
    Some b(from, first + next);
#pragma GCC unroll 1
    for (int step = 0; step < block_steps; ++step) {
      a.step(values_[step], floors_[step], load_lanes(from.dc, first + at), in_all_lanes(pixel_));
      b.step(values_[step], floors_[step], load_lanes(from.dc, first + next), in_all_lanes(pixel_));
    }
    keep(a, after, at);
    keep(b, after, next);
  }

  static void keep(const Some& some, GroupAfterSteps<Maths>& after, int at) {
    store_lanes(some.dz, after.dz, at);
    store_lanes(some.tracked, after.tracked, at);
    store_lanes({some.room}, after.room, at);
  }

  std::array<Complex<double>, block_steps> values_{};
  std::array<double, block_steps> floors_{};
  Complex<double> pixel_;
};

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
