// A film's frames: making them, keeping them, and finding those that are kept.
#pragma once

#include <functional>
#include <optional>

#include "jobs/camera.h"
#include "jobs/shard.h"
#include "jobs/work_folder.h"

namespace warpbrot {

class Film {
 public:
  // With `exact` or adaptive samples, or where keyframes would not pay, each frame is what `render` draws.
  Film(FilmPath path, bool exact);

  [[nodiscard]] const FilmPath& path() const { return path_; }
  [[nodiscard]] std::span<const Ladder> ladders() const { return ladders_; }
  [[nodiscard]] bool is_exact() const { return ladders_.empty(); }
  // For its WorkFolder.
  [[nodiscard]] std::string identity() const;
  // For its FieldStore: the same for all films that iterate the same samples.
  [[nodiscard]] std::string identity_of_fields(bool automatic_iterations) const;
  [[nodiscard]] bool belongs_to(const Shard& shard, int index) const;
  // A damaged frame counts as missing. One from other settings is an InputError, so that it is not lost.
  [[nodiscard]] bool has_frame(const WorkFolder& folder, int index) const;

  // For each place, the view whose reference serves it.
  [[nodiscard]] std::vector<Recipe> deepest() const;
  // How many pictures like those are iterated.
  [[nodiscard]] double pictures() const;
  // Throws InputError if it will not fit in a PNG, or in memory. `store` may be null.
  void require_room(const FieldStore* store) const;

  struct Crew {
    Camera camera;
    FilmColours colours;
  };
  struct Sinks {
    const WorkFolder* folder = nullptr;            // keeps each new frame
    std::function<void(const Image&)> each_frame;  // gets every frame in order, the kept ones too
  };
  // Makes the `wanted` frames; `crew` may be null if there are none. Returns the milliseconds spent making
  // them.
  double make(const std::vector<int>& wanted, Crew* crew, int threads, const Sinks& sinks,
              Progress& progress) const;

 private:
  FilmPath path_;
  std::vector<Ladder> ladders_;
};

}  // namespace warpbrot
