// Where a picture's rows come from: an engine that iterates, or a stored field.
#pragma once

#include <functional>
#include <vector>

#include "render/plan.h"

namespace warpbrot {

// Each starts at the patch's first pixel.
struct PictureTargets {
  RgbSpan rgb;
  FieldSpan centres = {};               // counts; may be empty
  std::vector<FieldSpan> samples = {};  // a field for each, or none
};

struct PictureSource {
  // For Progress::begin.
  std::function<std::uint64_t(bool with_counts)> samples_per_pixel;
  // The patch is of whole rows.
  std::function<StageTimes(const Patch&, const PictureTargets&, Progress&)> render;
};

// The plan must outlive it.
PictureSource iterating_source(const Recipe& recipe, const Plan& plan);

}  // namespace warpbrot
