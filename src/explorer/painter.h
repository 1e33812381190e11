// The thread that renders for the window. Asking never waits; results are picked up when they are there.
#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "base/stopwatch.h"
#include "explorer/lens.h"
#include "render/plan.h"

namespace warpbrot::explorer {

struct Request {
  Recipe recipe;
  EngineOptions engine;
  std::optional<LensSettings> lens;

  bool operator==(const Request&) const = default;
};

struct Frame {
  Request request;
  Image picture;
  Stage stage = Stage::sharpening;
  double share_done = 0;
  Method method;
  std::string engine;
  double sharpening_ms = 0;
  std::uint64_t suggested_limit = 0;
  std::optional<std::string> warning;
  std::shared_ptr<const LensReading> lens;  // the last one, which may be of an earlier view
  bool has_gpu = false;
  std::optional<Census> census = {};      // soon after sharpening is over
  std::shared_ptr<const Scan> scan = {};  // the last one, which may be of an earlier view
};

struct StartedGpu {
  std::unique_ptr<Engine> engine;
  int multiprocessors;
  bool slow_f64 = false;
};

class Painter {
 public:
  struct Tally {
    std::uint64_t samples = 0;
    std::uint64_t sharp_frames = 0;
  };

  // `start_gpu`, which may be empty or throw GpuError, runs beside the first pictures. `wake` is called from
  // other threads when there is a new frame or message.
  Painter(int threads, const std::function<StartedGpu()>& start_gpu, std::function<void()> wake);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  // Call it once a frame while idle() is false, as that is also when stale work is cancelled.
  // Returns whether the request is new.
  bool ask(const Request& request);

  [[nodiscard]] std::shared_ptr<const Frame> frame() const;
  [[nodiscard]] bool idle() const;
  // Of the limit, while the frame is of an earlier request.
  [[nodiscard]] double share_of_reference() const;
  [[nodiscard]] bool starting_gpu() const;
  [[nodiscard]] Tally tally() const;
  std::vector<std::string> take_messages();

 private:
  // Only the painting thread touches this.
  struct Studio;

  void run(int threads);
  // False when it is time to stop.
  bool wait_for_work(Studio& studio);
  void paint(Studio& studio, Progress& progress);
  void publish(Studio& studio);
  void tell(std::string message);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Request> wanted_;
  bool stale_ = false;  // `wanted_` has not been taken up
  bool idle_ = true;
  bool stopping_ = false;
  bool starting_gpu_;
  bool keeps_request_ = false;  // worth a moment more, though it is stale
  Stopwatch since_taken_up_;
  double patience_ms_ = 0;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::optional<StartedGpu> started_gpu_;
  std::shared_ptr<const Frame> frame_;
  std::vector<std::string> messages_;
  Tally tally_;
  std::thread gpu_starter_;
  std::thread thread_;
};

}  // namespace warpbrot::explorer
