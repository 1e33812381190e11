#include "explorer/painter.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "cpu/cpu_engine.h"
#include "explorer/errand.h"
#include "explorer/spare_pictures.h"
#include "gpu/device.h"
#include "lab/bench/lab.h"
#include "render/plan.h"
#include "render/precision_choice.h"

namespace warpbrot::explorer {
namespace {

// While the view keeps moving, each is sharpened for this long. With less, only the coarsest pass would show.
constexpr double sharpen_stale_ms = 40;
// After this it is cancelled. The wait grows while views are cancelled with nothing to show for them.
constexpr double cancel_stale_ms = 60;
constexpr double longest_wait_ms = 500;
// A view that has stood for this long has stopped.
constexpr double rest_before_sharpening_ms = 50;
constexpr double rest_before_finishing_ms = 120;
constexpr double work_ms_per_frame = 14;

}  // namespace

struct Painter::Studio {
  explicit Studio(int threads) : cpu(threads) {}

  [[nodiscard]] bool lens_is_due() const {
    return request.lens && canvas.has_field() &&
           lens.has_work(request.recipe.view, *request.lens, gpu.has_value());
  }

  Engine& engine() { return gpu && request.engine.required_backend() != Backend::cpu ? *gpu->engine : cpu; }

  Method method() {
    const Backend backend = engine().backend();
    Method chosen = request.engine.method(backend, precision.precision);
    if (info(chosen.kernel).backend != backend ||
        !can_draw(chosen.kernel, request.recipe.view.formula(), chosen.precision))
      chosen.kernel = default_kernel(backend);
    return chosen;
  }

  cpu::CpuEngine cpu;
  std::optional<StartedGpu> gpu;
  Canvas canvas;
  std::shared_ptr<SparePictures> spares = std::make_shared<SparePictures>();
  Request request;
  PrecisionChoice precision{Precision::f64, std::nullopt};
  Lens lens;
  std::shared_ptr<const Scan> scan;
  std::uint64_t samples_at_request = 0;
  bool must_aim = false;
  bool failed = true;  // there is nothing to do until the next request
  Stopwatch since_request;
  Stopwatch since_published;
};

Painter::Painter(int threads, const std::function<StartedGpu()>& start_gpu, std::function<void()> wake)
    : wake_(std::move(wake)),
      starting_gpu_(static_cast<bool>(start_gpu)),
      thread_([this, threads] { run(threads); }) {
  if (!start_gpu) return;
  const auto start = [this, start_gpu] {
    std::optional<StartedGpu> started;
    try {
      started = start_gpu();
    } catch (const GpuError& error) {
      tell(fmt::format("Using the CPU: {}.", gpu::without_cpu_advice(error)));
    } catch (const std::exception& error) {
      tell(fmt::format("Using the CPU: {}.", error.what()));
    }
    {
      const std::lock_guard lock(mutex_);
      started_gpu_ = std::move(started);
      starting_gpu_ = false;
      idle_ = false;
    }
    changed_.notify_one();
  };
  try {
    gpu_starter_ = std::thread(start);
  } catch (const std::system_error&) {
    start();  // the window waits, which is better than to have none
  }
}

Painter::~Painter() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    progress_->cancel();
  }
  changed_.notify_one();
  thread_.join();
  if (gpu_starter_.joinable()) gpu_starter_.join();
}

bool Painter::ask(const Request& request) {
  const std::lock_guard lock(mutex_);
  const bool is_new = wanted_ != request;
  if (is_new) {
    wanted_ = request;
    stale_ = true;
    idle_ = false;
    changed_.notify_one();
  }
  if (stale_ &&
      (!keeps_request_ || since_taken_up_.ms() > std::clamp(patience_ms_, cancel_stale_ms, longest_wait_ms)))
    progress_->cancel();
  return is_new;
}

std::shared_ptr<const Frame> Painter::frame() const {
  const std::lock_guard lock(mutex_);
  return frame_;
}

bool Painter::idle() const {
  const std::lock_guard lock(mutex_);
  return idle_;
}

double Painter::share_of_reference() const {
  const std::lock_guard lock(mutex_);
  return progress_->fraction();
}

bool Painter::starting_gpu() const {
  const std::lock_guard lock(mutex_);
  return starting_gpu_;
}

Painter::Tally Painter::tally() const {
  const std::lock_guard lock(mutex_);
  return tally_;
}

std::vector<std::string> Painter::take_messages() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

void Painter::tell(std::string message) {
  {
    const std::lock_guard lock(mutex_);
    messages_.push_back(std::move(message));
  }
  wake_();
}

bool Painter::wait_for_work(Studio& studio) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (started_gpu_) studio.gpu = std::exchange(started_gpu_, std::nullopt);
    const bool sharpening = !studio.failed && studio.canvas.stage() == Stage::sharpening;
    const bool lens = !studio.failed && studio.lens_is_due();
    const bool worth_keeping = (sharpening || lens) && !studio.canvas.is_gliding() &&
                               !progress_->cancelled() && since_taken_up_.ms() < sharpen_stale_ms;
    if (stale_ && !worth_keeping) {
      const bool fruitless = studio.canvas.samples_iterated() == studio.samples_at_request && sharpening;
      patience_ms_ = fruitless ? 2 * since_taken_up_.ms() : 0.9 * std::min(patience_ms_, longest_wait_ms);
      studio.samples_at_request = studio.canvas.samples_iterated();
      studio.request = *wanted_;
      studio.must_aim = true;
      studio.failed = stale_ = false;
      studio.since_request = since_taken_up_ = {};
      progress_ = std::make_shared<Progress>();
    }
    keeps_request_ = studio.must_aim || sharpening || lens;
    if (keeps_request_) return true;
    if (studio.failed || studio.canvas.stage() == Stage::settled) {
      idle_ = true;
      wake_();
      changed_.wait(lock);
      continue;
    }
    const double rest_ms = rest_before_finishing_ms - studio.since_request.ms();
    if (rest_ms <= 0) return true;
    changed_.wait_for(lock, std::chrono::duration<double, std::milli>(rest_ms));
  }
  return false;
}

void Painter::run(int threads) {
  yield_to_the_window(Work::watched);
  std::optional<Studio> opened;
  try {
    opened.emplace(threads);
  } catch (const Error& error) {
    tell(fmt::format("Drawing with one thread: {}.", error.what()));
    opened.emplace(1);
  }
  Studio& studio = *opened;
  while (wait_for_work(studio)) {
    try {
      paint(studio, *progress_);
    } catch (const Cancelled&) {
      publish(studio);
    } catch (const GpuError& error) {
      studio.gpu.reset();
      studio.must_aim = true;  // the CPU may want another precision
      const std::string cause = gpu::without_cpu_advice(error);
      tell(fmt::format("Carrying on with the CPU: {}.", cause.substr(0, cause.find("; --backend"))));
    } catch (const std::exception& error) {
      studio.failed = true;
      tell(fmt::format("Cannot draw this view: {}.", error.what()));
    }
  }
}

void Painter::paint(Studio& studio, Progress& progress) {
  Canvas& canvas = studio.canvas;
  const Request& request = studio.request;
  const bool aims = std::exchange(studio.must_aim, false);
  if (aims) {
    studio.precision = choose_precision(request.recipe.view, request.recipe.precision,
                                        studio.engine().backend() == Backend::cuda && studio.gpu->slow_f64);
    canvas.set_resources(resources_for(request.engine));
    canvas.set_needs_field(request.lens.has_value());
    canvas.aim(request.recipe, studio.precision.precision, studio.cpu, progress);
    if (!request.lens) studio.lens = Lens();
  }
  const Stage before = canvas.stage();
  if (studio.lens_is_due()) {
    const Lens::Engines engines{studio.cpu, studio.gpu ? studio.gpu->engine.get() : nullptr,
                                studio.gpu ? studio.gpu->multiprocessors : lab::multiprocessors_of_h100};
    if (!studio.lens.work(canvas, *request.lens, engines, progress) && !aims) return;
  } else if (!aims || before == Stage::sharpening) {
    if (!aims && studio.since_request.ms() > rest_before_sharpening_ms) canvas.end_glide();
    // Longer pieces waste less, and nobody waits for them once the view has been still for a while.
    canvas.work(studio.engine(), studio.method(),
                std::clamp(studio.since_request.ms() / 4, work_ms_per_frame, 150.0), progress);
    if (!canvas.is_gliding() && canvas.stage() == before && studio.since_published.ms() < work_ms_per_frame)
      return;
  }
  publish(studio);
  const std::lock_guard lock(mutex_);
  if (before == Stage::sharpening && canvas.stage() != before) ++tally_.sharp_frames;
}

void Painter::publish(Studio& studio) {
  Canvas& canvas = studio.canvas;
  if (!canvas.is_drawn() || canvas.recipe() != studio.request.recipe) return;
  const Engine& engine = studio.engine();
  if (auto scan = canvas.scan()) studio.scan = std::make_shared<Scan>(std::move(*scan));
  const std::shared_ptr<Frame> made = studio.spares->adopt(
      {studio.request, Image(), canvas.stage(), canvas.share_done(), studio.method(),
       fmt::format("{} ({})", name_of(engine.backend()), engine.description()), canvas.sharpening_ms(),
       canvas.suggested_limit(), studio.precision.warning, studio.lens.reading(), studio.gpu.has_value(),
       canvas.has_field() ? std::optional(canvas.census()) : std::nullopt, studio.scan});
  canvas.lend_picture({made, &made->picture});
  std::shared_ptr<const Frame> frame = made;
  studio.since_published = {};
  {
    const std::lock_guard lock(mutex_);
    frame_.swap(frame);
    tally_.samples = canvas.samples_iterated();
  }
  wake_();
}

}  // namespace warpbrot::explorer
