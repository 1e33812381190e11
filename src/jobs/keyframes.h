// A zoom's frames from fields that are iterated once for each doubling.
//
// A keyframe has twice a frame's samples each way, on a lattice through the centre. A frame takes its middle
// from the next keyframe and its rim from the last one, and is shaded afresh, so its edges and light are
// those of `render`. A quarter of a keyframe's samples are the middle of the one before.
#pragma once

#include "colour/colours.h"
#include "jobs/zoom_path.h"
#include "model/image.h"
#include "render/plan.h"

namespace warpbrot {

class Keyframes {
 public:
  explicit Keyframes(const ZoomPath& path);

  // Keyframes do not pay when there are few frames in a doubling.
  [[nodiscard]] bool cheaper_than_frames() const;
  [[nodiscard]] int count() const { return last_ + 1; }
  [[nodiscard]] double bytes() const;
  // The plan for this recipe has the one reference that serves them all.
  [[nodiscard]] Recipe deepest() const;

  // The same pixels, whichever frames were drawn before. Every call must have the same plan.
  void draw(int index, const Plan& plan, const EngineOptions& options, Image& image, Progress& progress);

 private:
  // Samples (u, v) from -half to half - 1, laid out as KeyframeTap says. `half` is even.
  struct Lattice {
    int level = -1;
    Size half{0, 0};
    std::shared_ptr<const FieldSpan> field;  // in the engine's memory
  };
  struct Tools {
    const Plan& plan;
    const EngineOptions& options;
    Progress& progress;
  };

  [[nodiscard]] View view_of(int level) const;
  void compute(Lattice& lattice, int level, Size half, const Lattice* before, const Tools& tools) const;
  void hold(int level, const Tools& tools);

  ZoomPath path_;
  Colours colours_;
  BigFloat widest_zoom_;
  int density_;  // samples along a pixel, where a keyframe is least magnified
  Channels channels_;
  Size half_{};
  int last_;
  Lattice rim_;
  Lattice middle_;
};

}  // namespace warpbrot
