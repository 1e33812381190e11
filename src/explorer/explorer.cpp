// The event loop.
#include "explorer/explorer.h"

#include <atomic>
#include <optional>

#include "explorer/input.h"
#include "explorer/replay.h"
#include "explorer/ui/panels.h"
#include "gpu/device.h"

namespace warpbrot::explorer {
namespace {

// ImGui lays a change out over a few frames.
constexpr int frames_after_input = 3;
// How often an idle window looks for a signal or for a message to take down.
constexpr double longest_sleep_ms = 200;

std::function<StartedGpu()> gpu_starter(const EngineOptions& options) {
  if (options.required_backend() == Backend::cpu) return nullptr;
  // A GPU that was asked for by name must be there.
  if (options.required_backend() == Backend::cuda) gpu::open_device(options.device);
  return [index = options.device] {
    const gpu::Device device = gpu::open_device(index);
    return StartedGpu{gpu::make_engine(device), device.multiprocessors, device.has_slow_f64()};
  };
}

class Loop {
 public:
  Loop(Session& session, Window& window, Replay* replay, std::atomic<bool>& woken)
      : session_(session), window_(window), replay_(replay), woken_(woken) {}

  void run(const Progress& interrupt) {
    if (replay_ != nullptr) replay_->hand_over = [this](const SDL_Event& event) { input_.handle(event); };
    while (!interrupt.cancelled()) {
      const bool had_slept = wait_for_a_reason(interrupt);
      const Stopwatch work;
      woken_ = false;
      if (replay_ != nullptr) replay_->feed();
      fit_to_window();
      input_.take_events([this](const SDL_Event& event) {
        if (event.type != SDL_USEREVENT) frames_owed_ = frames_after_input;
      });
      const bool has_backlog = input_.has_backlog();
      const bool is_ready = input_.is_ready();
      if (!is_ready) frames_owed_ = frames_after_input;
      if (session_.may_quit()) return;
      window_.prepare();
      fit_to_window();
      const double elapsed_ms = since_frame_.lap_ms();
      draw(had_slept ? window_.frame_period_ms() : std::min(elapsed_ms, 100.0));
      frame_ms_ = work.ms();
      window_.present();
      if (replay_ != nullptr) replay_->presented(work.ms(), has_backlog, is_ready);
      keep_pace();
    }
  }

 private:
  bool wait_for_a_reason(const Progress& interrupt) {
    if (session_.busy() || theme().awaits_tooltip || theme().fonts.are_stale() || frames_owed_-- > 0)
      return false;
    frames_owed_ = 0;
    const double nap_ms = replay_ != nullptr ? replay_->ms_until_due() : 1e12;
    const Stopwatch napping;
    while (!interrupt.cancelled() && !woken_ && napping.ms() < nap_ms &&
           SDL_WaitEventTimeout(nullptr, static_cast<int>(std::ceil(
                                             std::min(longest_sleep_ms, nap_ms - napping.ms())))) == 0) {
      if (session_.has_stale_message()) break;
    }
    return true;
  }

  void fit_to_window() {
    const SDL_Rect area = window_.picture_area();
    session_.navigator.resize(area.w, area.h);
    session_.gestures.set_scale(window_.scale());
  }

  void draw(double elapsed_ms) {
    const std::size_t messages = session_.messages.size();
    const bool was_busy = session_.busy();
    session_.advance(elapsed_ms / 1000);
    if (was_busy || session_.messages.size() != messages) frames_owed_ = frames_after_input;
    window_.draw_picture(session_.shared_frame(), session_.navigator.view(), session_.lens_on);
    if (const auto julia = session_.julia_inset() != nullptr ? session_.julia_inset()->picture() : nullptr)
      window_.draw_inset(*julia, session_.gestures.pointer());
    input_.begin_frame();
    panels_.build({session_, panels_, window_}, frame_ms_);
    window_.draw_panels();
    if (replay_ != nullptr) replay_->drawn();
  }

  void keep_pace() {
    // Some drivers promise to wait for the display and do not.
    const double period_ms = window_.frame_period_ms();
    next_frame_ms_ = std::max(next_frame_ms_ + period_ms, clock_.ms() - period_ms / 2);
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(next_frame_ms_ - clock_.ms()));
  }

  Session& session_;
  Window& window_;
  Replay* replay_;
  std::atomic<bool>& woken_;
  Panels panels_;
  Input input_{{session_, panels_, window_}, replay_ != nullptr};
  Stopwatch clock_;
  Stopwatch since_frame_;
  double next_frame_ms_ = 0;
  double frame_ms_ = 0;
  int frames_owed_ = frames_after_input;
};

}  // namespace

bool has_window() {
  return true;
}

void explore(const Options& options, const Progress& interrupt, const std::function<void()>& conclude) {
  std::vector<Step> steps = options.replay ? read_script(*options.replay) : std::vector<Step>();
  const std::function<StartedGpu()> start_gpu = gpu_starter(options.engine);
  Window window({options.recipe.view.width, options.recipe.view.height}, options.ui_scale,
                options.replay.has_value());
  std::atomic<bool> woken = false;
  std::optional<Session> session(std::in_place, options, start_gpu, [&woken] {
    SDL_Event event{.type = SDL_USEREVENT};
    if (!woken.exchange(true)) SDL_PushEvent(&event);
  });
  std::optional<Replay> replay;
  if (options.replay) replay.emplace(std::move(steps), *session, window);
  Loop(*session, window, replay ? &*replay : nullptr, woken).run(interrupt);

  const Stopwatch quitting;
  SDL_HideWindow(window.get());
  session->end_errands();
  if (replay) replay->finish();
  interrupt.throw_if_cancelled();
  // Nothing can interrupt a GPU's start, which takes longer than quitting may.
  const bool abandons_gpu = session->painter().starting_gpu() && gpu::driver_version() != 0;
  if (!abandons_gpu) session.reset();
  if (replay && options.report != nullptr) options.report->write(replay->report(quitting.ms()));
  conclude();
  if (abandons_gpu) std::_Exit(0);
}

}  // namespace warpbrot::explorer
