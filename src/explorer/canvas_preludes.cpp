// What a canvas shows while the view moves.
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

}  // namespace warpbrot::explorer
