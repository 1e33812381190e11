// A deep pixel that goes its own way, for the kernels that give each a thread.
#pragma once

#include "fractal/whole_block.h"

namespace warpbrot {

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
    offset = maths.first_offset(column, row);
    m = maths.first_index();
    rebase.steps -= m;
    resume(maths, maths.point(column, row));
    running = !maths.is_proved_interior(column, row);
    if (!running) rebase.steps = maths.points.limit;
    // The first z of a Julia set may be anywhere.
    if constexpr (!Maths::is_classic) attend(maths);
  }

  WARPBROT_SHARED void step(const Maths& maths) {
    if constexpr (Maths::is_classic) {
      offset = maths.stepped(offset, dc, reference, z);
    } else {
      offset = maths.stepped(offset, dc, half_step(maths.formula(), maths.fold_at(m), z, offset.dz));
    }
    arrive(maths, m + 1);
  }

  [[nodiscard]] WARPBROT_SHARED bool has_credit() const { return credit_of(rebase.allowance, m, moves) > 0; }

  [[nodiscard]] WARPBROT_SHARED Skip best_skip(const Maths& maths) const {
    return Maths::has_blas(m) ? maths.best_skip(m, key, dc_key, last_m, maths.lowest_level(has_credit()))
                              : Skip();
  }

  WARPBROT_SHARED void take_move(const Maths& maths) {
    const Skip skip = best_skip(maths);
    skip ? arrive(maths, move_by_skip(maths, skip)) : step(maths);
  }

  // The three below change only the offset. arrive() must follow, with the index that was reached.
  WARPBROT_SHARED int move_by_skip(const Maths& maths, Skip skip) {
    const auto& bla = maths.blas_at(m).bla[skip.level];
    if constexpr (Maths::is_classic) {
      offset = skip.by_series ? maths.skipped(offset, dc, bla, maths.series_at(m, skip.level))
                              : maths.skipped(offset, dc, bla);
    } else {
      offset = maths.skipped(offset, dc, bla);
    }
    return maths.end_of_bla(m, skip.level);
  }

  // Or not at all, if that may be wrong. This and the next are for the classic formula.
  WARPBROT_SHARED bool move_by_whole_block(const Maths& maths) {
    if (!Maths::has_blas(m) || m + block_steps > last_m || !take_whole_block(maths, m, reference, dc, offset))
      return false;
    moves += block_steps - 1;
    return true;
  }

  // Steps to the end of the block, or until one needs attention.
  WARPBROT_SHARED int move_within_block(const Maths& maths) {
    const int steps = smaller(block_steps - ((m - 1) & (block_steps - 1)), last_m - m);
    // The orbit is read two steps ahead, to hide the wait; it is padded for that.
    N value = reference;
    N next = maths.reference(m + 1);
    N after = maths.reference(m + 2);
    N sum = z;
    WARPBROT_UNROLLED
    for (int i = 1; i < block_steps; ++i) {
      offset = maths.stepped(offset, dc, value, sum);
      value = next;
      next = after;
      if (i + 2 < block_steps) after = maths.reference(m + i + 2);
      sum = value + offset.dz;
      if (maths.needs_attention(finite_size_key(sum), finite_size_key(offset.dz), i, steps)) return m + i;
      ++moves;
    }
    offset = maths.stepped(offset, dc, value, sum);
    return m + block_steps;
  }

  WARPBROT_SHARED void arrive(const Maths& maths, int index) {
    m = index;
    ++moves;
    look_up(maths);
    attend(maths);
  }

 private:
  WARPBROT_SHARED void attend(const Maths& maths) {
    if (!maths.needs_attention(size_key(z), key, m, last_m)) return;
    const Fate fate = maths.attend(offset.dz, z, m, moves, rebase);
    running = fate != Fate::finished;
    if (fate != Fate::rebased) return;
    m = 0;
    last_m = maths.last_index(rebase);
    look_up(maths);
  }

  WARPBROT_SHARED void look_up(const Maths& maths) {
    reference = maths.reference(m);
    z = reference + offset.dz;
    key = size_key(offset.dz);
  }
};

}  // namespace warpbrot
