#include "explorer/autopilot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace warpbrot::explorer {
namespace {

enum class Ground : std::uint8_t { flat, detail, noise, interior };

// In pixels.
double distance_in(const Field& field, std::size_t at) {
  return std::hypot(field[Channel::distance_x][at], field[Channel::distance_y][at]);
}

std::vector<Ground> grounds_of(const Scan& scan) {
  // Nearer to the set than this, in pixels, a sample's neighbours have nothing in common with it.
  constexpr double noisy_distance = 0.03;
  std::vector<Ground> grounds(scan.field.count.size());
  for (std::size_t at = 0; at < grounds.size(); ++at) {
    const double distance = distance_in(scan.field, at);
    grounds[at] = scan.field.count[at] >= scan.view.iterations ? Ground::interior
                  : distance < noisy_distance                  ? Ground::noise
                  : distance < scan.stride / 2.0               ? Ground::detail
                                                               : Ground::flat;
  }
  return grounds;
}

// From 0 to 1: how good the surroundings of a sample would look, filling the picture.
double promise_of(const std::vector<Ground>& grounds, const Field& field, int column, int row) {
  constexpr int reach = 3;
  std::array<double, 4> shares{};
  for (int y = std::max(0, row - reach); y <= std::min(field.height - 1, row + reach); ++y) {
    for (int x = std::max(0, column - reach); x <= std::min(field.width - 1, column + reach); ++x)
      shares[static_cast<int>(grounds[y * field.width + x])] += 1.0 / ((2 * reach + 1) * (2 * reach + 1));
  }
  const auto [flat, detail, noise, interior] = shares;
  // Some open ground sets the shapes off. Without it, a dive ends in ever denser and slower places.
  const double clear = 1 - noise - interior;
  return detail * detail * clear * clear * std::min(1.0, 0.3 + 3 * flat);
}

}  // namespace

void Autopilot::choose_target() {
  const View& view = scan_->view;
  const Field& field = scan_->field;
  const std::vector<Ground> grounds = grounds_of(*scan_);
  const double side = std::min(view.width, view.height);
  // After a dead end it starts from another side, or it would dive into the same one again.
  const double turn = 2.4 * dead_ends_;
  const double aside = dead_ends_ > 0 ? side / 3 : 0;
  const PixelOffset from = target_.value_or(
      PixelOffset{view.width / 2.0 + aside * std::cos(turn), view.height / 2.0 + aside * std::sin(turn)});
  const double range = side * (target_ ? 0.06 : 0.25);
  constexpr double least_promise = 0.0003;
  double best = 0;
  target_.reset();
  for (int row = 0; row < field.height; ++row) {
    for (int column = 0; column < field.width; ++column) {
      const Ground ground = grounds[row * field.width + column];
      if (ground == Ground::flat || ground == Ground::interior) continue;
      const double promise = promise_of(grounds, field, column, row);
      const PixelOffset at{column * scan_->stride + 0.5, row * scan_->stride + 0.5};
      const double away = std::hypot(at.x - from.x, at.y - from.y) / range;
      const double score = promise / (1 + away * away);
      if (promise < least_promise || score <= best) continue;
      best = score;
      target_ = at;
    }
  }
}

std::optional<PixelOffset> Autopilot::aim(const Frame& frame, const View& now) {
  const PixelOffset centre{now.width / 2.0, now.height / 2.0};
  if (!frame.scan || !show_one_set(frame.scan->view, now)) return aim_.value_or(centre);
  if (backs_out_to_ && log2_spacing(now) < *backs_out_to_) return std::nullopt;
  if (frame.scan != scan_) {
    if (target_) target_ = map_pixels(scan_->view, frame.scan->view)(*target_);
    if (target_ && !(std::hypot(target_->x, target_->y) < 1e6)) target_.reset();
    scan_ = frame.scan;
    choose_target();
  }
  if (!target_) {
    constexpr double doublings_back = 3;
    // Far enough to see other ways, unless the whole set shows sooner.
    if (!backs_out_to_) {
      backs_out_to_ = std::min(log2_spacing(now) + doublings_back, std::log2(4.0 / now.height));
      ++dead_ends_;
    }
    aim_.reset();
    return std::nullopt;
  }
  backs_out_to_.reset();

  // Zooming about a point beyond the target brings the target to the middle.
  constexpr double overshoot = 1.6;
  constexpr double easing = 0.12;
  const PixelOffset target = map_pixels(scan_->view, now)(*target_);
  const PixelOffset wanted{std::clamp(std::lerp(centre.x, target.x, overshoot), 0.0, 2 * centre.x),
                           std::clamp(std::lerp(centre.y, target.y, overshoot), 0.0, 2 * centre.y)};
  if (!std::isfinite(wanted.x + wanted.y)) return aim_.value_or(centre);
  aim_ =
      aim_ ? PixelOffset{std::lerp(aim_->x, wanted.x, easing), std::lerp(aim_->y, wanted.y, easing)} : wanted;
  return aim_;
}

}  // namespace warpbrot::explorer
