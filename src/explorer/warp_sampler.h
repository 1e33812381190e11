// Counts the moves of a deep view's warps in rounds, each of which doubles an even sample of them.
#pragma once

#include <vector>

#include "model/engine.h"
#include "model/view.h"
#include "simt/warp_model.h"

namespace warpbrot::explorer {

// From one sampled warp to the next, in warps.
struct WarpStride {
  int across = 1;
  int down = 1;
};

class WarpSampler {
 public:
  WarpSampler(const View& view, Grid grid, Precision precision, BlockShape warp);

  [[nodiscard]] bool is_of(const View& view, BlockShape warp) const { return view == view_ && warp == warp_; }
  // For about two frames. Returns whether that ended a round, which is when the rest may be asked.
  bool work(Engine& cpu, Progress& progress);

  [[nodiscard]] WarpStride stride() const { return stride_; }
  [[nodiscard]] double share() const;
  [[nodiscard]] double next_round_ms() const { return ms_per_warp_ * static_cast<double>(done_); }
  // 0 outside the sample.
  [[nodiscard]] const Field& moves() const { return moves_; }
  // With each sampled warp repeated over those that it stands for.
  [[nodiscard]] Field spread() const;
  [[nodiscard]] simt::WarpSlots slots() const;

 private:
  [[nodiscard]] std::size_t warps_at(WarpStride stride) const;
  void plan_round();

  View view_;
  Grid grid_;
  Precision precision_;
  BlockShape warp_;
  WarpStride stride_;
  Field moves_;
  std::vector<simt::Warp> warps_;  // of all rounds so far, and of this one
  std::size_t done_ = 0;
  double ms_per_warp_ = 1e9;
};

}  // namespace warpbrot::explorer
