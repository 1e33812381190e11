// Frames from fields that are iterated once for each doubling.
//
// A keyframe has twice a frame's samples each way, on a lattice through a place's centre. A frame takes its
// middle from the next keyframe and its rim from the last one, and is shaded afresh, so its edges and light
// are those of `render`. A quarter of a keyframe's samples are the middle of the one before.
#pragma once

#include <memory>
#include <string>

#include "jobs/field_store.h"
#include "jobs/film_engine.h"
#include "jobs/ladder.h"
#include "model/image.h"

namespace warpbrot {

class Keyframes {
 public:
  // Takes its fields from `store`, and keeps new ones there, unless that is null.
  Keyframes(const Ladder& ladder, std::size_t place, const FieldKind& kind, FilmEngine& engine,
            FieldStore* store)
      : ladder_(ladder), place_(place), kind_(kind), engine_(engine), store_(store) {}

  static std::string part_name(std::size_t place, int level);
  [[nodiscard]] bool is_for(std::size_t place, const FieldKind& kind) const {
    return place == place_ && kind == kind_;
  }

  // The same pixels, whichever frames were drawn before.
  void draw(const Recipe& frame, Image& image, Progress& progress);

 private:
  // Samples (u, v) from -half to half - 1, laid out as KeyframeTap says. `half` is even.
  struct Lattice {
    int level = -1;
    Size half{0, 0};
    std::shared_ptr<const FieldSpan> field;  // in the engine's memory
  };

  void make_room(Lattice& lattice, Size half) const;
  void compute(Lattice& lattice, int level, const Lattice* before, Progress& progress) const;
  void fill(Lattice& lattice, int level, const Lattice& before, Progress& progress) const;

  const Ladder& ladder_;
  std::size_t place_;
  FieldKind kind_;
  FilmEngine& engine_;
  FieldStore* store_;
  Lattice rim_;
  Lattice middle_;
};

}  // namespace warpbrot
