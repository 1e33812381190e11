// Keeps the iteration limit in step with the view, from the counts that are computed anyway.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/geometry.h"

namespace warpbrot::explorer {

class LimitFollower {
 public:
  explicit LimitFollower(std::uint64_t limit = 1) : limit_(limit) {}

  void see(std::uint64_t count) {
    ++seen_;
    if (count == limit_) return;
    ++escaped_;
    slow_ += count > limit_ / 8 ? 1 : 0;
    late_ += count > limit_ / 2 ? 1 : 0;
  }

  // Many late escapes mean that some of the black is false. The gap between the two tests keeps the limit
  // from swinging back and forth.
  [[nodiscard]] std::uint64_t suggestion(const View& view) const {
    constexpr std::uint64_t least = 1000;
    if (seen_ == 0) return limit_;
    if (late_ * 300 > seen_ + 300) return std::min(2 * limit_, limits::iterations);
    if (escaped_ == 0) {
      // All black: either the inside of the set, or far too low a limit. The deeper, the likelier the second.
      const double worth_trying = 20 * std::pow(std::max(1.0, -log2_spacing(view)), 2.5);
      return static_cast<double>(limit_) < worth_trying ? std::min(4 * limit_, limits::iterations) : limit_;
    }
    return slow_ * 600 < seen_ && escaped_ * 10 > seen_ ? std::max(limit_ / 2, std::min(limit_, least))
                                                        : limit_;
  }

 private:
  std::uint64_t limit_;
  std::uint64_t seen_ = 0;
  std::uint64_t escaped_ = 0;
  std::uint64_t slow_ = 0;
  std::uint64_t late_ = 0;
};

}  // namespace warpbrot::explorer
