// A zoom's frames: making them, keeping them, and finding those that are kept.
#pragma once

#include <functional>
#include <optional>

#include "jobs/keyframes.h"
#include "jobs/shard.h"
#include "jobs/work_folder.h"

namespace warpbrot {

class Film {
 public:
  // With `exact`, or where keyframes would not pay, each frame is what `render` draws.
  Film(const ZoomPath& path, bool exact);

  [[nodiscard]] bool is_exact() const { return !keyframes_; }
  // For its WorkFolder.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] bool belongs_to(const Shard& shard, int index) const;
  // A damaged frame counts as missing. One from other settings is an InputError, so that it is not lost.
  [[nodiscard]] bool has_frame(const WorkFolder& folder, int index) const;

  // Refuses a film that will not fit in memory.
  [[nodiscard]] Plan plan(const EngineOptions& options, Progress& progress) const;

  struct Sinks {
    const WorkFolder* folder = nullptr;            // keeps each new frame
    std::function<void(const Image&)> each_frame;  // gets every frame in order, the kept ones too
  };
  // Makes the `wanted` frames; `plan` may be null if there are none. Returns the milliseconds spent making
  // them.
  double make(const std::vector<int>& wanted, const Plan* plan, const EngineOptions& options,
              const Sinks& sinks, Progress& progress);

 private:
  void draw_alone(int index, const Plan& plan, const EngineOptions& options, Image& image,
                  Progress& progress) const;

  ZoomPath path_;
  std::optional<Keyframes> keyframes_;
};

}  // namespace warpbrot
