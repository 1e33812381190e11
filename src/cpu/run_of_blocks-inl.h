// Many blocks of perturbed steps for a few vectors of pixels, which stay in registers all the way. Its tests
// are branches that the CPU predicts, so no step waits for a verdict. Compiled once for each instruction set.
#if defined(WARPBROT_CPU_RUN_OF_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_RUN_OF_BLOCKS_INL_H
#undef WARPBROT_CPU_RUN_OF_BLOCKS_INL_H
#else
#define WARPBROT_CPU_RUN_OF_BLOCKS_INL_H
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/tiling.h"
#include "cpu/block_of_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

template <typename Maths>
class RunOfBlocks;

template <typename F, typename Tracker>
class RunOfBlocks<Perturbation<Complex<double>, F, Tracker>> {
 public:
  using Maths = Perturbation<Complex<double>, F, Tracker>;

  // It ends at the next multiple of longest_steps, where the packet's groups meet again.
  RunOfBlocks(const Maths& maths, int m)
      : maths_(maths), start_(m), end_(std::min((m | (longest_steps - 1)) + 2, maths.length() - 1)) {
    for (int i = 0; i <= end_ - start_; ++i) floors_[i] = Some::floor_at(maths.reference(m + i));
  }

  // Takes those lanes that are at the start as far as they go together. They may take the shortest skip, and
  // stop before a longer one, or before a block in which any may need attention.
  template <typename Lanes>
  void take(Lanes& from) const {
    int first = 0;
    // One vector's operations fill the others' waits. With 32 registers, four fit.
    if constexpr (HWY_MAX_BYTES >= 64) {
      for (; from.size - first > 2 * lanes<double>; first += 4 * lanes<double>)
        take_vectors(from, first, std::make_integer_sequence<int, 4>());
    }
    for (; first < from.size; first += 2 * lanes<double>)
      take_vectors(from, first, std::make_integer_sequence<int, 2>());
  }

 private:
  using Some = SomePixels<F, Tracker>;
  using Z = typename Some::Z;
  static constexpr int longest_steps = 64 * block_steps;

  struct Part {
    Some some;
    Z dc;
    Vector<double> dc_size;           // infinite for the lanes that are elsewhere
    Vector<double> credited_dc_size;  // and for those without credit
    Vector<double> skips = splat(0.0);

    [[nodiscard]] auto is_here() const { return hn::Lt(dc_size, splat(HUGE_VAL)); }
  };

  template <typename Lanes, int... Each>
  HWY_NOINLINE HWY_FLATTEN void take_vectors(Lanes& from, int first,
                                             std::integer_sequence<int, Each...> /*each*/) const {
    constexpr int width = sizeof...(Each) * lanes<double>;
    alignas(64) std::array<double, width> dc_sizes;
    alignas(64) std::array<double, width> credited_dc_sizes;
    int stop = end_;
    int here = 0;
    for (int i = 0; i < width; ++i) {
      const bool is_here = from.m[first + i] == start_;
      dc_sizes[i] = blend(is_here, Leading<double>::value(from.dc_key[first + i]), HUGE_VAL);
      stop = smaller(stop, blend(is_here, from.last_m[first + i] - 1, from.m[first + i]));
      // The run ends before a lane's credit can.
      const int credit = smaller(from.credit(first + i), longest_steps);
      credited_dc_sizes[i] = blend(credit > 0, dc_sizes[i], HUGE_VAL);
      const int credited_blocks = divide_up(larger(credit, 0), block_steps - 1);
      stop = smaller(stop, blend(is_here && credit > 0, start_ + credited_blocks * block_steps, end_));
      here += static_cast<int>(is_here);
    }
    if (here == 0) return;

    const auto part_at = [&](int at) {
      return Part{{from, first + at},
                  load_lanes(from.dc, first + at),
                  load(&dc_sizes[at]),
                  load(&credited_dc_sizes[at])};
    };
    std::array parts{part_at(Each * lanes<double>)...};
    int m = start_;
    while (m + block_steps <= stop && take_block<Each...>(parts, m)) m += block_steps;

    Column<double, width> skips;
    (keep(parts[Each], from, first + Each * lanes<double>), ...);
    (store_lanes({parts[Each].skips}, skips, Each * lanes<double>), ...);
    for (int i = first; i < first + width; ++i) {
      const bool is_here = from.m[i] == start_;
      const auto moves =
          static_cast<unsigned>(m - start_ - (block_steps - 1) * static_cast<int>(skips[i - first]));
      from.moves[i] = static_cast<int>(static_cast<unsigned>(from.moves[i]) + blend(is_here, moves, 0U));
      from.key[i] = size_key(from.dz[i]);
      from.m[i] = blend(is_here, m, from.m[i]);
    }
  }

  static Vector<double> size_of(const Z& z) { return hn::Max(hn::Abs(z.re.lanes), hn::Abs(z.im.lanes)); }

  // What a size is below if its key is below this one.
  static Vector<double> size_at(int key) {
    return splat(Leading<double>::value(std::clamp(key, 0, Leading<double>::of(HUGE_VAL))));
  }

  static auto may_skip(const Part& part, BlaRadii radii, bool is_long = false) {
    return hn::And(hn::Lt(size_of(part.some.dz), size_at(radii.dz)),
                   hn::Lt(is_long ? part.dc_size : part.credited_dc_size, size_at(radii.dc)));
  }

  template <typename Mask, typename... More>
  static bool any_of(Mask mask, More... more) {
    ((mask = hn::Or(mask, more)), ...);
    return !hn::AllFalse(hn::DFromV<Vector<double>>(), mask);
  }

  template <int... Each>
  bool take_block(std::array<Part, sizeof...(Each)>& parts, int m) const {
    const auto blas = maths_.blas_at(m);
    if (const int level = maths_.lowest_level(false); blas.top_level >= level) {
      const BlaRadii linear = maths_.radii_of(blas, level);
      const BlaRadii series = level >= series_level ? maths_.series_radii_at(m, level) : linear;
      if (any_of(may_skip(parts[Each], linear, true)..., may_skip(parts[Each], series, true)...))
        return false;
    }
    const BlaRadii shortest = maths_.radii_of(blas, 0);
    const bool any_skips = any_of(may_skip(parts[Each], shortest)...);
    if (any_skips && blas.top_level > 0 && any_of(may_skip(parts[Each], maths_.radii_of(blas, 1))...))
      return false;
    if (blas.top_level >= series_level &&
        any_of(may_skip(parts[Each], maths_.series_radii_at(m, series_level))...))
      return false;

    std::array next{parts[Each].some...};
    const Z pixel = in_all_lanes(maths_.pixel());
#pragma GCC unroll 1
    for (int at = m; at < m + block_steps; ++at)
      (next[Each].step(maths_.reference(at), floors_[at - start_], parts[Each].dc, pixel), ...);
    if (any_skips) (skip(parts[Each], may_skip(parts[Each], shortest), blas.bla[0], next[Each]), ...);
    if (any_of(is_doubtful(parts[Each], next[Each], m + block_steps)...)) return false;
    if (any_skips) (count_skips(parts[Each], shortest), ...);
    ((parts[Each].some = next[Each]), ...);
    return true;
  }

  static void count_skips(Part& part, BlaRadii radii) {
    part.skips = hn::Add(part.skips, hn::IfThenElseZero(may_skip(part, radii), splat(1.0)));
  }

  template <typename Mask>
  void skip(const Part& part, Mask skips, const Bla<Complex<double>>& entry, Some& next) const {
    const Bla<Z> bla{in_all_lanes(entry.a), in_all_lanes(entry.b)};
    const Z pixel = in_all_lanes(maths_.pixel());
    next.dz = select_lanes(skips, times_plus(bla.a, part.some.dz, bla.b * part.dc), next.dz);
    next.tracked = select_lanes(skips, Tracker::skipped(part.some.tracked, bla, pixel), next.tracked);
  }

  // An orbit that has escaped only grows, so that is tested once. After an overflow, no comparison holds.
  auto is_doubtful(const Part& part, Some& next, int end) const {
    const Z z = next.look(maths_.reference(end), floors_[end - start_]);
    const Vector<double> bound = size_at(maths_.escape_key());
    const auto is_inside = hn::And(hn::Lt(hn::Abs(z.re.lanes), bound), hn::Lt(hn::Abs(z.im.lanes), bound));
    return hn::AndNot(hn::And(hn::Gt(next.room, splat(0.0)), is_inside), part.is_here());
  }

  template <typename Lanes>
  static void keep(const Part& part, Lanes& to, int at) {
    store_lanes(select_lanes(part.is_here(), part.some.dz, load_lanes(to.dz, at)), to.dz, at);
    store_lanes(select_lanes(part.is_here(), part.some.tracked, load_lanes(to.tracked, at)), to.tracked, at);
  }

  const Maths& maths_;
  int start_;
  int end_;
  std::array<double, longest_steps + 1> floors_;
};

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
