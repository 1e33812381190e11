#include "jobs/ladder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace warpbrot {
namespace {

constexpr BigFloat::Bits zoom_bits = 128;
// A sample's small error of position doubles with each keyframe that inherits it, so chains are cut.
constexpr int longest_chain = 8;

// Three of a keyframe's four planes are iterated, and now and then the fourth.
double samples_in(Size half, int keyframes) {
  if (2 * std::max(half.width, half.height) >= limits::side) return std::numeric_limits<double>::infinity();
  return 3.1 * half.width * half.height * keyframes;
}

}  // namespace

Ladder::Ladder(const Recipe& place)
    : place_(place), density_(std::max(2, static_cast<int>(std::ceil(std::sqrt(place.samples))))) {}

Ladder::Ladder(const ZoomPath& path) : Ladder(path.last) {
  const View& view = place_.view;
  widest_zoom_ = BigFloat(path.first_zoom, zoom_bits);
  BigFloat deepest_zoom(view.zoom, zoom_bits);
  if (deepest_zoom.log2() < widest_zoom_.log2()) std::swap(deepest_zoom, widest_zoom_);
  // A frame that turns sweeps out its diagonal.
  const double diagonal = std::hypot(view.width, view.height);
  const Size size = path.turn != 0 ? half_for(diagonal, diagonal) : half_for(view.width, view.height);
  rungs_.assign(static_cast<int>((deepest_zoom / widest_zoom_).log2()) + 2, {size, view.iterations});
  samples_ = samples_in(size, count() + 1);
}

Ladder::Ladder(const Tour& tour, std::size_t place) : Ladder(tour.places()[place]) {
  const View& view = place_.view;
  std::vector<Pose> poses;
  for (int index = 0; index < tour.frames(); ++index) {
    if (const Pose pose = tour.pose(index); pose.place == place) poses.push_back(pose);
  }
  const auto [widest, deepest] = std::ranges::minmax(poses, {}, &Pose::log2_zoom);
  widest_zoom_ = power_of_two(widest.log2_zoom).with_bits(zoom_bits);
  rungs_.assign(static_cast<int>(deepest.log2_zoom - widest.log2_zoom) + 2,
                {half_for(view.width, view.height), view.iterations});

  constexpr double radians = std::numbers::pi / 180;
  const double own_cos = std::cos(view.rotation * radians);
  const double own_sin = std::sin(view.rotation * radians);
  for (const Pose& pose : poses) {
    // The box round the frame, in its pixels, along the keyframes' axes and about their centre.
    const double up = view.flip ? -pose.offset.im : pose.offset.im;
    const double cos = std::abs(std::cos((pose.rotation - view.rotation) * radians));
    const double sin = std::abs(std::sin((pose.rotation - view.rotation) * radians));
    const double width =
        cos * view.width + (sin + 2 * std::abs(own_cos * pose.offset.re + own_sin * up)) * view.height;
    const double height =
        sin * view.width + (cos + 2 * std::abs(own_cos * up - own_sin * pose.offset.re)) * view.height;
    // A frame's zoom is rounded, and may so fall on either side of a keyframe's.
    const double depth = pose.log2_zoom - widest.log2_zoom;
    for (const double rounded : {depth - 1e-6, depth + 1e-6}) {
      const int level = std::clamp(static_cast<int>(rounded), 0, count() - 2);
      const double scale = std::exp2(level - depth);
      const Size needed = half_for(scale * width, scale * height);
      Size& size = rungs_[level].half;
      size = {std::max(size.width, needed.width), std::max(size.height, needed.height)};
      for (const int each : {level, level + 1}) rungs_[each].limit = std::max(rungs_[each].limit, pose.limit);
    }
  }
  const bool is_left_again = place > 0 && place + 1 < tour.places().size();
  for (const Rung& rung : rungs_) samples_ += samples_in(rung.half, is_left_again ? 2 : 1);
}

Size Ladder::half_for(double width, double height) const {
  const auto half_side = [&](double side) {
    return 2 * static_cast<int>(std::ceil((density_ * side / 2 + 2) / 2));
  };
  return {half_side(width), half_side(height)};
}

View Ladder::view_of(int level) const {
  View view = place_.view;
  const int height = 2 * half(level).height + 1;
  view.zoom = (widest_zoom_ * power_of_two(level) * (1.0 * density_ * view.height) / height).to_digits(30);
  view.width = 2 * half(level).width + 1;
  view.height = height;
  view.iterations = rungs_[level].limit;
  return view;
}

int Ladder::level_for(const View& frame) const {
  return std::clamp(static_cast<int>((BigFloat(frame.zoom, zoom_bits) / widest_zoom_).log2()), 0,
                    count() - 2);
}

bool Ladder::inherits(int level) const {
  if (level % longest_chain == 0) return false;
  const Rung& before = rungs_[level - 1];
  const Rung& rung = rungs_[level];
  return before.limit == rung.limit && 2 * before.half.width >= rung.half.width &&
         2 * before.half.height >= rung.half.height;
}

Recipe Ladder::deepest() const {
  Recipe recipe = place_;
  recipe.view = view_of(count() - 1);
  recipe.view.iterations = std::ranges::max(rungs_, {}, &Rung::limit).limit;
  recipe.samples = 1;
  return recipe;
}

double Ladder::bytes(Channels channels) const {
  const auto area = [](const Rung& rung) { return 4.0 * rung.half.width * rung.half.height; };
  return 2.4 * channels.bytes_per_sample() * area(std::ranges::max(rungs_, {}, area));
}

std::vector<Ladder> ladders_for(const FilmPath& path) {
  const auto* tour = std::get_if<Tour>(&path.motion);
  if (tour != nullptr && !tour->is_rigid()) return {};
  std::vector<Ladder> ladders;
  double samples = 0;
  for (std::size_t place = 0; place < path.places().size(); ++place) {
    ladders.push_back(tour != nullptr ? Ladder(*tour, place) : Ladder(std::get<ZoomPath>(path.motion)));
    samples += ladders.back().samples();
  }
  const Recipe& last = path.last();
  if (samples >= 1.0 * last.view.width * last.view.height * last.samples * path.frames()) ladders.clear();
  return ladders;
}

}  // namespace warpbrot
