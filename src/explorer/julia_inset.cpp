#include "explorer/julia_inset.h"

#include <algorithm>

#include "cpu/cpu_engine.h"
#include "explorer/errand.h"
#include "render/pipeline.h"

namespace warpbrot::explorer {
namespace {

// In about 10 ms on two cores, even if every point needs the limit.
Recipe sketch_of(Recipe recipe) {
  constexpr double affordable_steps = 6e7;
  const double steps =
      affordable_steps / (recipe.view.width * recipe.view.height * std::log2(recipe.view.power));
  recipe.view.iterations =
      std::min(recipe.view.iterations, static_cast<std::uint64_t>(std::max(steps, 50.0)));
  recipe.samples = 1;
  return recipe;
}

}  // namespace

JuliaInset::JuliaInset(int threads, std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this, threads] { run(threads); }) {}

JuliaInset::~JuliaInset() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    if (of_full_picture_) of_full_picture_->cancel();
  }
  changed_.notify_one();
  thread_.join();
}

void JuliaInset::ask(const Recipe& recipe) {
  const std::lock_guard lock(mutex_);
  if (wanted_ == recipe) return;
  wanted_ = recipe;
  due_ = Due::sketch;
  if (of_full_picture_) of_full_picture_->cancel();
  changed_.notify_one();
}

std::shared_ptr<const Image> JuliaInset::picture() const {
  const std::lock_guard lock(mutex_);
  return picture_;
}

bool JuliaInset::idle() const {
  const std::lock_guard lock(mutex_);
  return due_ == Due::nothing;
}

std::uint64_t JuliaInset::sketches() const {
  const std::lock_guard lock(mutex_);
  return sketches_;
}

void JuliaInset::run(int threads) {
  constexpr auto rest = std::chrono::milliseconds(120);
  yield_to_the_window(Work::watched);
  std::optional<cpu::CpuEngine> engine;
  Progress never_cancelled;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || due_ != Due::nothing; });
    changed_.wait_for(lock, rest, [&] { return stopping_ || due_ == Due::sketch; });
    if (stopping_) return;
    const bool is_sketch = due_ == Due::sketch;
    const Recipe recipe = is_sketch ? sketch_of(*wanted_) : *wanted_;
    Progress& progress = is_sketch ? never_cancelled : of_full_picture_.emplace();
    due_ = Due::picture;
    lock.unlock();
    std::shared_ptr<const Image> drawn;
    try {
      if (!engine) engine.emplace(threads);
      drawn = std::make_shared<Image>(
          render_image(recipe, {is_sketch ? Precision::f32 : Precision::f64}, *engine, progress));
    } catch (const std::exception&) {
      // Cancelled, or the pointer is beyond the escape radius. The last picture stays.
    }
    lock.lock();
    if (!is_sketch && due_ == Due::picture) due_ = Due::nothing;
    if (drawn) picture_ = std::move(drawn);
    sketches_ += is_sketch ? 1 : 0;
    wake_();
  }
}

}  // namespace warpbrot::explorer
