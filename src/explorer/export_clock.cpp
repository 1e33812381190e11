#include "explorer/export_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/child_process.h"
#include "base/stopwatch.h"
#include "io/images/png_writer.h"
#include "render/pipeline.h"

namespace warpbrot::explorer {
namespace {

// Ever larger copies, until two take long enough to time. A stall only adds, so the best pace counts.
double seconds_to_make(const Recipe& recipe, const EngineOptions& engine, Progress& progress) {
  constexpr double long_enough_ms = 40;
  constexpr double most_pixels = 4e6;
  const Stopwatch planning;
  const Plan plan = make_plan(recipe, engine, progress);
  const double plan_ms = planning.ms();
  const double pixels = 1.0 * recipe.view.width * recipe.view.height;
  double best_ms = std::numeric_limits<double>::infinity();
  int timed = 0;
  for (double wanted = 1024;; wanted *= 4) {
    const double shrink = std::min(1.0, std::sqrt(wanted / pixels));
    Recipe small = recipe;
    small.view.width = std::max(1, static_cast<int>(recipe.view.width * shrink));
    small.view.height = std::max(1, static_cast<int>(recipe.view.height * shrink));
    const Stopwatch clock;
    encode_png(render_image(small, plan.method, *plan.engine, progress, plan.grid_maker));
    best_ms = std::min(best_ms, clock.ms() * pixels / (1.0 * small.view.width * small.view.height));
    timed += clock.ms() > long_enough_ms ? 1 : 0;
    if (timed == 2 || wanted >= std::min(pixels, most_pixels)) return (plan_ms + best_ms) / 1000;
  }
}

// The copies have every frame, since keyframes and the encoder make some cost far more than others.
double seconds_to_make(const Video& video, const EngineOptions& engine, Progress& progress) {
  const Size size{video.view.view.width, video.view.view.height};
  const std::string ending = video_format(video.output, size, video.fps, 1).kind;
  const ScratchFolder scratch;
  Video small = video;
  small.output = scratch.path("trial." + ending);
  return extrapolate_seconds(size, [&](Size tried) {
    small.view.view.width = tried.width;
    small.view.view.height = tried.height;
    WarningKeeper listener;
    const Stopwatch clock;
    make_film(
        small.order(engine), [](const FilmResult&) { return std::string(); }, listener, progress);
    return clock.ms() / 1000;
  });
}

}  // namespace

double extrapolate_seconds(Size size, const std::function<double(Size)>& seconds_at) {
  constexpr double fewest_pixels = 1000;
  constexpr double long_enough_seconds = 1;
  const auto pixels_of = [](Size of) { return 1.0 * of.width * of.height; };
  const auto halved = [&](int times) {
    const auto side = [&](int whole) {
      return 2 * std::max(1, static_cast<int>(std::lround(std::ldexp(whole, -times - 1))));
    };
    return times == 0 ? size : Size{side(size.width), side(size.height)};
  };
  int halvings = 0;
  while (pixels_of(halved(halvings + 1)) >= fewest_pixels) ++halvings;
  double seconds = seconds_at(halved(halvings));
  while (halvings > 0) {
    const double pixels_before = pixels_of(halved(halvings));
    const Size tried = halved(--halvings);
    const double before = std::exchange(seconds, seconds_at(tried));
    if (seconds - before > std::max(long_enough_seconds, before))
      return seconds +
             (seconds - before) * (pixels_of(size) - pixels_of(tried)) / (pixels_of(tried) - pixels_before);
  }
  return seconds;
}

std::string rough_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::optional<double> ExportClock::seconds_for(const Export& wanted, const EngineOptions& engine,
                                               bool at_rest) {
  if (tried_ != wanted && !trial_ && at_rest) {
    tried_ = wanted;
    seconds_.reset();
    trial_.emplace([wanted, engine](Progress& progress) {
      return std::visit([&](const auto& made) { return seconds_to_make(made, engine, progress); }, wanted);
    });
  }
  is_wanted_ = tried_ == wanted;
  return is_wanted_ ? seconds_ : std::nullopt;
}

void ExportClock::advance() {
  if (!std::exchange(is_wanted_, false) && trial_) {
    trial_->cancel();
    tried_.reset();
  }
  if (!trial_ || !trial_->over()) return;
  seconds_ = trial_->take();
  trial_.reset();
}

}  // namespace warpbrot::explorer
