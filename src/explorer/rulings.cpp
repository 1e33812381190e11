#include "explorer/rulings.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace warpbrot::explorer {

Rulings::Rulings(int pixels, int stride) : pixels_(pixels) {
  for (int slot = 0; slot * stride < pixels; ++slot) lines_.push_back({slot * stride + 0.5, slot});
}

void Rulings::move(double origin, double scale) {
  const auto off_centre = [](double at) { return std::abs(at - std::floor(at) - 0.5); };
  std::vector<Line> kept;
  for (Line line : lines_) {
    line.at = origin + scale * line.at;
    if (!(line.at >= 0 && line.at < pixels_)) continue;
    if (kept.empty() || std::floor(kept.back().at) != std::floor(line.at))
      kept.push_back(line);
    else if (off_centre(line.at) < off_centre(kept.back().at))
      kept.back() = line;
  }
  lines_ = std::move(kept);
}

std::vector<Rulings::Wish> Rulings::wishes() const {
  struct Gap {
    double low;
    double high;

    bool operator<(const Gap& other) const { return high - low < other.high - other.low; }
  };
  std::priority_queue<Gap> gaps;
  const auto offer = [&](double low, double high) {
    if (std::floor(high) - std::floor(low) > 1) gaps.push({low, high});
  };
  std::vector<bool> is_taken(pixels_);
  // An edge counts as a line, since one placed right at it would leave with the next frame.
  double last = -0.5;
  for (const Line& line : lines_) {
    offer(last, line.at);
    last = line.at;
    is_taken[line.slot] = true;
  }
  offer(last, pixels_ + 0.5);

  std::vector<Wish> wishes;
  // The lowest slots first, so that few lines take little shading.
  for (int slot = 0; !gaps.empty(); ++slot) {
    if (is_taken[slot]) continue;
    const auto [low, high] = gaps.top();
    gaps.pop();
    const double at =
        std::clamp(std::floor((low + high) / 2), std::floor(low) + 1, std::floor(high) - 1) + 0.5;
    wishes.push_back({{at, slot}, high - low});
    offer(low, at);
    offer(at, high);
  }
  return wishes;
}

void Rulings::add(const std::vector<Line>& lines) {
  lines_.insert(lines_.end(), lines.begin(), lines.end());
  std::ranges::sort(lines_, {}, &Line::at);
}

int Rulings::slots_in_use() const {
  return lines_.empty() ? 0 : std::ranges::max(lines_, {}, &Line::slot).slot + 1;
}

std::vector<Rulings::Tap> Rulings::taps() const {
  std::vector<Tap> taps(pixels_);
  std::size_t next = 0;
  for (int pixel = 0; pixel < pixels_; ++pixel) {
    const double at = pixel + 0.5;
    while (next < lines_.size() && lines_[next].at <= at) ++next;
    const Line& before = lines_[next > 0 ? next - 1 : 0];
    const Line& after = lines_[std::min(next, lines_.size() - 1)];
    const double gap = after.at - before.at;
    taps[pixel] = {before.slot, after.slot,
                   gap > 0 ? static_cast<std::uint32_t>(std::lround(256 * (at - before.at) / gap)) : 0,
                   static_cast<float>(gap > 0 ? gap : 2 * std::abs(at - before.at))};
  }
  return taps;
}

}  // namespace warpbrot::explorer
