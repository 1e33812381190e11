// What a canvas shows while the view moves: glimpses on a GPU, and glides on the CPU.
#include <algorithm>
#include <bit>

#include "explorer/canvas.h"

namespace warpbrot::explorer {

void Canvas::show_scan(Scan scan) {
  LimitFollower follower(recipe_.view.iterations);
  for (const std::uint64_t count : scan.field.count) follower.see(count);
  suggested_limit_ = follower.suggestion(recipe_.view);
  prelude_scan_ = std::move(scan);
}

void Canvas::glimpse(Engine& engine, const Method& method, Progress& progress) {
  Scan scan(recipe_.view);
  const StageTimes scan_times =
      engine.run({method, scan.patch(), {{grid_, scan.field.span()}}, std::nullopt}, progress);
  StageTimes times;
  easel_.repaint(width(), height(), [&](Image& image) {
    times = engine.run({method, {0, 0, width(), height()}, {{grid_}}, Colouring{shader(), image.span()}},
                       progress);
  });
  note_drawn();
  prelude_ = Prelude::glimpsed;
  throughput_.note_glimpse(times, scan_times, pixels());
  samples_iterated_ += blur_.size() + scan.field.count.size();
  sharpening_ms_ = Throughput::total_ms(times) + Throughput::total_ms(scan_times);
  show_scan(std::move(scan));
}

// Returns whether it has samples there. It starts from the picture at hand, if that has more.
bool Canvas::takes_lattice_to(const Recipe& recipe) {
  View unmoved = recipe.view;
  unmoved.iterations = recipe_.view.iterations;
  if (throughput_.is_on_gpu() || (!is_gliding() && unmoved == recipe_.view)) return false;
  const auto is_known_at = [&](int stride) {
    for (int y = 0; y < height(); y += stride) {
      const std::uint8_t* const blurs = &blur_[static_cast<std::size_t>(y) * width()];
      for (int x = 0; x < width(); x += stride) {
        if (blurs[x] > exact) return false;
      }
    }
    return true;
  };
  lattice_.follow(recipe_.view, recipe.style.shading);
  const bool may_seed = fields_.serve(recipe.style.shading) && Lattice::can_follow(recipe_.view, recipe.view);
  for (int stride = 1; may_seed && stride <= Worklist::coarsest_block; stride *= 2) {
    if (pixels() / (stride * stride) < static_cast<double>(lattice_.size())) break;
    if (!is_known_at(stride)) continue;
    lattice_.seed(recipe_.view, fields_.kind, fields_.centres.span(), stride);
    break;
  }
  lattice_.follow(recipe.view, recipe.style.shading);
  return lattice_.size() > 0;
}

void Canvas::glide(Engine& cpu, const Method& method, double budget_ms, Progress& progress) {
  // The window scales the last picture in between, and drawing one for each of its frames would leave little
  // time to iterate. But on the way out, a late picture leaves a blank rim.
  const double frames_for_a_picture = log2_spacing(recipe_.view) > log2_spacing(pictured_) ? 1 : 2;
  const auto [taken, times] =
      lattice_.refine(throughput_.samples_in(frames_for_a_picture * budget_ms), grid_, method, cpu, progress);
  if (taken > 0) throughput_.note(times, static_cast<double>(taken), pixels());
  samples_iterated_ += taken;
  easel_.repaint(width(), height(), [&](Image& image) { lattice_.draw(shader(), cpu, image); });
  note_drawn();
  show_scan(lattice_.scan());
  if (lattice_.is_full()) end_glide();
}

void Canvas::end_glide() {
  if (!is_gliding()) return;
  const double widest_gap = blur_as_lattice();
  prelude_ = Prelude::none;
  is_over_lattice_ = true;
  if (!is_drawn_) carry_over(recipe_.view);
  is_drawn_ = true;
  // Passes that are no finer than the lattice would show nothing new.
  const auto block = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1.0, widest_gap / 2))));
  const Area area{0, 0, width(), height()};
  worklist_ = {};
  worklist_.add_passes(area, std::min(block, throughput_.first_block(pixels())));
  if (!fields_.layers.empty()) worklist_.add_finish(area);
}

// Returns the widest gap.
double Canvas::blur_as_lattice() {
  double widest = 1;
  const auto blurs_along = [&](const Rulings& lines) {
    std::vector<std::uint8_t> blurs;
    for (const Rulings::Tap& tap : lines.taps()) {
      // Blended samples look finer than blocks of the same size.
      blurs.push_back(blur_of(std::max(1.0, 0.7 * tap.gap)));
      widest = std::max<double>(widest, tap.gap);
    }
    return blurs;
  };
  const std::vector<std::uint8_t> across = blurs_along(lattice_.columns());
  auto to = blur_.begin();
  for (const std::uint8_t down : blurs_along(lattice_.rows()))
    to = std::transform(across.begin(), across.end(), to,
                        [down](std::uint8_t blur) { return std::max(blur, down); });
  is_all_unknown_ = false;
  return widest;
}

}  // namespace warpbrot::explorer
