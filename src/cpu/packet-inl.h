// The CPU's kernels for perturbed views.
//
// `scalar` takes one pixel at a time. `simd` moves a packet of neighbours along the reference together: it
// serves the lowest index that any of them is at, so every load from the tables is one value for all lanes,
// never a gather. A pixel that skips ahead waits there, and one that starts again waits until all have
// reached the end. Between the indices at which skips start, it steps a block at a time in registers, or a
// run of blocks where long skips are rare. Other formulas than the classic one take every step singly.
//
// Wins: while neighbours take the same moves, which is most of the time. Loses: where each takes its own.
#if defined(WARPBROT_CPU_PACKET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPBROT_CPU_PACKET_INL_H
#undef WARPBROT_CPU_PACKET_INL_H
#else
#define WARPBROT_CPU_PACKET_INL_H
#endif

#include <algorithm>
#include <climits>
#include <utility>

#include "base/tiling.h"
#include "cpu/any_step-inl.h"
#include "cpu/chunk.h"
#include "cpu/run_of_blocks-inl.h"
#include "fractal/deep_pixel.h"
#include "model/table_source.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

constexpr unsigned moves_between_checks = 1 << 10;

template <typename Maths>
void one_at_a_time(const Chunk& chunk) {
  const Maths maths(chunk.grid, chunk.patch,
                    chunk.grid.tables->on_host<typename Maths::Number>(chunk.progress),
                    chunk.method.shortcuts);
  for (int row = 0; row < chunk.patch.height; ++row) {
    for (int column = 0; column < chunk.patch.width; ++column) {
      DeepPixel<Maths> pixel;
      pixel.begin(maths, column, row);
      while (pixel.running) {
        if (pixel.moves % moves_between_checks == 0) chunk.progress.throw_if_cancelled();
        pixel.take_move(maths);
      }
      maths.write(chunk.field, row * chunk.field.pitch + column, pixel.z, pixel.offset.tracked(),
                  chunk.method.counts_moves ? pixel.moves : pixel.rebase.steps);
    }
    chunk.progress.advance(chunk.patch.width);
  }
}

template <typename Maths>
class Packet {
 public:
  static constexpr int side = 16;
  static constexpr int capacity = side * side;

  explicit Packet(const Chunk& chunk)
      : chunk_(chunk),
        maths_(chunk.grid, chunk.patch, chunk.grid.tables->on_host<typename Maths::Number>(chunk.progress),
               chunk.method.shortcuts) {}

  void run(const Tile& tile) {
    Lanes* now = &buffers_[0];
    Lanes* next = &buffers_[1];
    now->size = next->size = 0;
    for (int row = tile.row; row < tile.row + tile.height; ++row) {
      for (int column = tile.column; column < tile.column + tile.width; ++column) {
        const int id = (row - tile.row) * tile.width + column - tile.column;
        place_[id] = static_cast<int>(row * chunk_.field.pitch) + column;
        DeepPixel<Maths> pixel;
        pixel.begin(maths_, column, row);
        rebase_[id] = pixel.rebase;
        if (pixel.running)
          (pixel.m == maths_.first_index() ? now : next)->add(pixel.offset, pixel.dc, bounds_of(id), 0, id);
        else
          finish(id, pixel.z, pixel.offset, 0);
      }
    }
    for (int m = maths_.first_index(); now->size + next->size > 0; m = 0) {
      if (now->size > 0) follow_reference(*now, m, *next);
      std::swap(now, next);
      next->size = 0;
    }
    chunk_.progress.advance(static_cast<std::uint64_t>(tile.width) * tile.height);
  }

 private:
  using N = typename Maths::Number;
  using State = typename Maths::State;
  static constexpr int gone = INT_MAX;
  // In floatexp, the arithmetic outweighs the tests.
  static constexpr bool takes_runs = Maths::is_classic && std::is_same_v<N, Complex<double>>;
  static constexpr int calm_for_a_run = 16;

  static bool group_has(const std::array<int, capacity>& values, int first, int value) {
    const hn::CappedTag<std::int32_t, group> tag;
    for (int i = first; i < first + group; i += static_cast<int>(hn::Lanes(tag))) {
      if (!hn::AllFalse(tag, hn::Eq(hn::Load(tag, &values[i]), hn::Set(tag, value)))) return true;
    }
    return false;
  }

  // What follows from a pixel's RebaseState.
  struct Bounds {
    int last_m;
    unsigned allowance;
  };

  [[nodiscard]] Bounds bounds_of(int id) const {
    return {maths_.last_index(rebase_[id]), rebase_[id].allowance};
  }

  struct Lanes {
    Column<N, capacity> dz, dc;
    Column<typename Maths::Tracked, capacity> tracked;
    alignas(64) std::array<int, capacity> m, last_m, key, dc_key, flagged, moves, id;
    alignas(64) std::array<unsigned, capacity> allowance;
    int size;

    [[nodiscard]] int padded() const { return (size + group - 1) & ~(group - 1); }
    [[nodiscard]] WARPBROT_SHARED State offset(int i) const { return {dz[i], tracked[i]}; }
    [[nodiscard]] WARPBROT_SHARED int credit(int i) const { return credit_of(allowance[i], m[i], moves[i]); }

    WARPBROT_SHARED void put(int i, State at, N point, Bounds bounds, int moves_taken, int pixel) {
      dz.set(i, at.dz);
      tracked.set(i, at.tracked());
      dc.set(i, point);
      dc_key[i] = size_key(point);
      last_m[i] = bounds.last_m;
      allowance[i] = bounds.allowance;
      moves[i] = moves_taken;
      id[i] = pixel;
    }

    WARPBROT_SHARED void add(State at, N point, Bounds bounds, int moves_taken, int pixel) {
      put(size++, at, point, bounds, moves_taken, pixel);
    }

    // Fills the places of lanes that are gone from the end.
    void close_up() {
      for (int i = 0; i < size; ++i) {
        if (m[i] != gone) continue;
        while (size > i && m[size - 1] == gone) --size;
        if (size == i) break;
        const int last = --size;
        put(i, offset(last), dc[last], {last_m[last], allowance[last]}, moves[last], id[last]);
        key[i] = key[last];
        m[i] = std::exchange(m[last], gone);
      }
    }
  };

  void follow_reference(Lanes& lanes, int first, Lanes& next) {
    std::fill_n(lanes.m.data(), lanes.size, first);
    for (int i = 0; Maths::has_blas(first) && i < lanes.size; ++i) lanes.key[i] = size_key(lanes.dz[i]);
    std::fill(lanes.m.data() + lanes.size, lanes.m.data() + capacity, gone);
    least_dc_key_ = *std::min_element(lanes.dc_key.data(), lanes.dc_key.data() + lanes.size);
    int live = lanes.size;
    int calm = 0;  // it grows with each block, and falls with each long skip
    for (int m = first; m != gone;) {
      if (++positions_ % moves_between_checks == 0) chunk_.progress.throw_if_cancelled();
      if (takes_runs && Maths::has_blas(m) && calm >= calm_for_a_run) {
        take_run(lanes, m);
        calm += (lowest_index(lanes) - m) / block_steps;
        m = lowest_index(lanes);
      }
      calm = std::min(calm + 1, 4 * calm_for_a_run);
      const bool some_step = !Maths::has_blas(m) || take_skips(lanes, m, next, live, calm);
      if (some_step) live -= take_steps(lanes, m, next);
      if (live == 0) return;
      if (live <= (lanes.padded() - group) * 7 / 8) lanes.close_up();
      m = lowest_index(lanes);
    }
  }

  // Returns how many lanes rebase or finish.
  int take_steps(Lanes& lanes, int m, Lanes& next) {
    if constexpr (Maths::is_classic) {
      if (Maths::has_blas(m) && m + block_steps < maths_.length())
        return step_block(lanes, m) ? step_singly(lanes, next) : 0;
      return step(lanes, m) ? attend(lanes, m + 1, next) : 0;
    } else {
      return step_in_stages(lanes, m) ? attend(lanes, m + 1, next) : 0;
    }
  }

  HWY_NOINLINE void take_run(Lanes& lanes, int m) const {
    if constexpr (takes_runs) RunOfBlocks<Maths>(maths_, m).take(lanes);
  }

  // Returns whether any lane is left at m.
  bool take_skips(Lanes& lanes, int m, Lanes& next, int& live, int& calm) {
    const auto blas = maths_.blas_at(m);
    const int lowest_long = maths_.lowest_level(false);
    int least_credit = INT_MIN;
    int least = INT_MIN;
    int widest = maths_.radii_of(blas, 0).dz;
    if (Maths::is_classic && blas.top_level >= series_level)
      widest = larger(widest, maths_.series_radii_at(m, series_level).dz);
    for (int level = blas.top_level; level >= 0 && least < widest; --level) {
      const int end = maths_.end_of_bla(m, level);
      if (level == blas.top_level || level == lowest_long - 1) {
        least_credit = level >= lowest_long ? INT_MIN : 1;
        least = least_key(lanes, m, least_credit);
      }
      const auto offer = [&](BlaRadii radii, const auto&... coefficients) {
        if (least >= radii.dz || least_dc_key_ >= radii.dc) return;
        if (level > 0) calm = std::max(calm - calm_for_a_run, 0);
        if (skip(lanes, {m, end, radii, least_credit}, coefficients...)) live -= attend(lanes, end, next);
        least = least_key(lanes, m, least_credit);
      };
      offer(maths_.radii_of(blas, level), blas.bla[level]);
      if constexpr (Maths::is_classic) {
        if (level >= series_level)
          offer(maths_.series_radii_at(m, level), blas.bla[level], maths_.series_at(m, level));
      }
    }
    return lowest_index(lanes) == m;
  }

  static int lowest_index(const Lanes& lanes) {
    int lowest = gone;
    for (int i = 0, count = lanes.padded(); i < count; ++i) lowest = smaller(lowest, lanes.m[i]);
    return lowest;
  }

  static int least_key(const Lanes& lanes, int m, int least_credit) {
    int least = INT_MAX;
    for (int i = 0, count = lanes.padded(); i < count; ++i) {
      const int elsewhere =
          -(static_cast<int>(lanes.m[i] != m) | static_cast<int>(lanes.credit(i) < least_credit));
      least = smaller(least, (lanes.key[i] & ~elsewhere) | (INT_MAX & elsewhere));
    }
    return least;
  }

  // Stores a move's result if the lane `takes` it. Returns whether it needs attention.
  WARPBROT_SHARED static int arrive(const Maths& maths, Lanes& lanes, int i, bool takes, State to, int end,
                                    N reference) {
    const int key = size_key(to.dz);
    const int flagged =
        static_cast<int>(takes) &
        static_cast<int>(maths.needs_attention(size_key(reference + to.dz), key, end, lanes.last_m[i]));
    lanes.dz.set(i, to.dz, takes);
    lanes.tracked.set(i, to.tracked(), takes);
    lanes.key[i] = blend(takes, key, lanes.key[i]);
    lanes.m[i] = blend(takes, end, lanes.m[i]);
    lanes.moves[i] = static_cast<int>(static_cast<unsigned>(lanes.moves[i]) + static_cast<unsigned>(takes));
    lanes.flagged[i] = flagged;
    return flagged;
  }

  HWY_NOINLINE bool step(Lanes& HWY_RESTRICT lanes, int m) const {
    const N here = maths_.reference(m);
    const N there = maths_.reference(m + 1);
    int any = 0;
    WARPBROT_NO_OVERLAP
    for (int i = 0, count = lanes.padded(); i < count; ++i) {
      const State at = lanes.offset(i);
      any |= arrive(maths_, lanes, i, lanes.m[i] == m, maths_.stepped(at, lanes.dc[i], here, here + at.dz),
                    m + 1, there);
    }
    return any != 0;
  }

  HWY_NOINLINE bool step_in_stages(Lanes& HWY_RESTRICT lanes, int m) const {
    const Maths& maths = maths_;
    const StagedStep<N> stages(maths.formula(), maths.fold_at(m), maths.reference(m));
    const N there = maths.reference(m + 1);
    int any = 0;
    for (int first = 0; first < lanes.size; first += group) {
      if (!group_has(lanes.m, first, m)) {
        std::fill_n(&lanes.flagged[first], group, 0);
        continue;
      }
      HalfSteps<N> steps;
      stages.take(lanes.dz, first, steps);
      WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
      for (int j = 0; j < group; ++j) {
        const int i = first + j;
        any |= arrive(maths, lanes, i, lanes.m[i] == m, maths.stepped(lanes.offset(i), lanes.dc[i], steps[j]),
                      m + 1, there);
      }
    }
    return any != 0;
  }

  // A skip from m to end, and what it asks of a lane.
  struct Offer {
    int m;
    int end;
    BlaRadii radii;
    int least_credit;

    [[nodiscard]] WARPBROT_SHARED int suits(const Lanes& lanes, int i) const {
      return static_cast<int>(lanes.m[i] == m) & static_cast<int>(lanes.key[i] < radii.dz) &
             static_cast<int>(lanes.dc_key[i] < radii.dc) & static_cast<int>(end <= lanes.last_m[i]) &
             static_cast<int>(lanes.credit(i) >= least_credit);
    }
  };

  HWY_NOINLINE bool skip(Lanes& HWY_RESTRICT lanes, Offer offer, const typename Maths::Linear& entry) const {
    const auto bla = entry;
    const N there = maths_.reference(offer.end);
    int any = 0;
    WARPBROT_NO_OVERLAP
    for (int i = 0, count = lanes.padded(); i < count; ++i) {
      any |= arrive(maths_, lanes, i, offer.suits(lanes, i) != 0,
                    maths_.skipped(lanes.offset(i), lanes.dc[i], bla), offer.end, there);
    }
    return any != 0;
  }

  // A series is dear enough to pass over the groups in which no lane takes it.
  HWY_NOINLINE bool skip(Lanes& HWY_RESTRICT lanes, Offer offer, const Bla<N>& entry,
                         const Series<N>& series_entry) const {
    const Bla<N> bla = entry;
    const Series<N> series = series_entry;
    const N there = maths_.reference(offer.end);
    const Maths& maths = maths_;
    int any = 0;
    for (int i = 0, count = lanes.padded(); i < count; ++i) lanes.flagged[i] = offer.suits(lanes, i);
    for (int first = 0; first < lanes.size; first += group) {
      if (!group_has(lanes.flagged, first, 1)) continue;
      WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
      for (int j = 0; j < group; ++j) {
        const int i = first + j;
        any |= arrive(maths, lanes, i, lanes.flagged[i] != 0,
                      maths.skipped(lanes.offset(i), lanes.dc[i], bla, series), offer.end, there);
      }
    }
    return any != 0;
  }

  // A block of steps in registers, with one test after them. A lane that may have needed attention on the way
  // is flagged and left where it was. Returns whether any is.
  HWY_NOINLINE bool step_block(Lanes& HWY_RESTRICT lanes, int m) const {
    const BlockOfSteps<Maths> block(maths_, m);
    const int end = m + block_steps;
    const N there = maths_.reference(end);
    const Maths& maths = maths_;
    int any = 0;
    for (int first = 0; first < lanes.size; first += group) {
      if (!group_has(lanes.m, first, m)) {
        std::fill_n(&lanes.flagged[first], group, 0);
        continue;
      }
      GroupAfterSteps<Maths> after;
      block.take(lanes, first, after);
      WARPBROT_NO_OVERLAP
#pragma GCC unroll 1
      for (int j = 0; j < group; ++j) {
        const int i = first + j;
        const int key = size_key(after.dz[j]);
        // An orbit that has escaped only grows, so that is tested once.
        const int is_doubtful =
            static_cast<int>(!(after.room[j] > 0)) | static_cast<int>(end >= lanes.last_m[i]) |
            static_cast<int>(maths.needs_attention(size_key(there + after.dz[j]), key, 0, 1));
        const int is_here = static_cast<int>(lanes.m[i] == m);
        const bool takes = (is_here & ~is_doubtful) != 0;
        lanes.dz.set(i, after.dz[j], takes);
        lanes.tracked.set(i, after.tracked[j], takes);
        lanes.key[i] = blend(takes, key, lanes.key[i]);
        lanes.m[i] = blend(takes, end, lanes.m[i]);
        lanes.moves[i] = static_cast<int>(static_cast<unsigned>(lanes.moves[i]) +
                                          block_steps * static_cast<unsigned>(takes));
        any |= lanes.flagged[i] = is_here & is_doubtful;
      }
    }
    return any != 0;
  }

  template <typename Visit>
  static void for_each_flagged(const Lanes& lanes, Visit visit) {
    const hn::CappedTag<std::int32_t, group> tag;
    for (int first = 0; first < lanes.size; first += static_cast<int>(hn::Lanes(tag))) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(tag, hn::Gt(hn::Load(tag, &lanes.flagged[first]), hn::Zero(tag)), bytes.data());
      for (unsigned bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1)
        visit(first + __builtin_ctz(bits));
    }
  }

  // Takes the flagged lanes through their block, one at a time. Returns how many rebase or finish.
  HWY_NOINLINE int step_singly(Lanes& lanes, Lanes& next) {
    int left = 0;
    for_each_flagged(lanes, [&](int i) {
      DeepPixel<Maths> pixel;
      pixel.offset = lanes.offset(i);
      pixel.rebase = rebase_[lanes.id[i]];
      pixel.m = lanes.m[i];
      pixel.moves = lanes.moves[i];
      pixel.resume(maths_, lanes.dc[i]);
      do {
        pixel.step(maths_);
      } while (pixel.running && pixel.m != 0 && !Maths::has_blas(pixel.m));
      rebase_[lanes.id[i]] = pixel.rebase;
      lanes.put(i, pixel.offset, pixel.dc, bounds_of(lanes.id[i]), static_cast<int>(pixel.moves),
                lanes.id[i]);
      lanes.key[i] = pixel.key;
      lanes.m[i] = pixel.m;
      if (pixel.running && pixel.m != 0) return;
      leave(lanes, i, pixel.running ? Fate::rebased : Fate::finished, pixel.offset, pixel.z, next);
      ++left;
    });
    return left;
  }

  // The flagged lanes have just reached m. Returns how many rebase or finish.
  int attend(Lanes& lanes, int m, Lanes& next) {
    const N reference = maths_.reference(m);
    int left = 0;
    for_each_flagged(lanes, [&](int i) {
      State at = lanes.offset(i);
      const N z = reference + at.dz;
      const Fate fate = maths_.attend(at.dz, z, m, lanes.moves[i], rebase_[lanes.id[i]]);
      if (fate == Fate::goes_on) return;
      leave(lanes, i, fate, at, z, next);
      ++left;
    });
    return left;
  }

  WARPBROT_SHARED void leave(Lanes& lanes, int i, Fate fate, const State& at, N z, Lanes& next) {
    const int id = lanes.id[i];
    if (fate == Fate::rebased)
      next.add(at, lanes.dc[i], bounds_of(id), lanes.moves[i], id);
    else
      finish(id, z, at, lanes.moves[i]);
    lanes.m[i] = gone;
  }

  WARPBROT_SHARED void finish(int id, N z, const State& at, int moves) {
    maths_.write(chunk_.field, place_[id], z, at.tracked(),
                 chunk_.method.counts_moves ? static_cast<unsigned>(moves) : rebase_[id].steps);
  }

  const Chunk& chunk_;
  Maths maths_;
  std::array<Lanes, 2> buffers_{};
  std::array<RebaseState<N>, capacity> rebase_;
  std::array<int, capacity> place_;
  int least_dc_key_ = 0;
  unsigned positions_ = 0;
};

template <typename Maths>
void in_packets(const Chunk& chunk, void* scratch) {
  using P = Packet<Maths>;
  static_assert(sizeof(P) <= SimdScratch::bytes && std::is_trivially_destructible_v<P>);
  P& packet = *new (scratch) P(chunk);
  const int height = std::min(chunk.patch.height, P::capacity / std::min(chunk.patch.width, P::side));
  const Tiling tiling(chunk.patch.width, chunk.patch.height, P::capacity / height, height);
  for (std::size_t i = 0; i < tiling.size(); ++i) packet.run(tiling[i]);
}

template <typename F>
void iterate_perturbed(const Chunk& chunk, void* scratch) {
  with_deep_type(chunk.method.precision, [&]<typename N>(N /*zero*/) {
    with_tracker<F>(chunk.field.channels(), [&]<typename Tracker>(Tracker) {
      using Maths = Perturbation<N, F, Tracker>;
      chunk.method.kernel == Kernel::scalar ? one_at_a_time<Maths>(chunk) : in_packets<Maths>(chunk, scratch);
    });
  });
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
