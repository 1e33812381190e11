// The frames of a zoom into one point.
#pragma once

#include <array>

#include "model/recipe.h"

namespace warpbrot {

struct Easing {
  std::string_view name;
  double (*curve)(double);  // from [0, 1] onto itself
};

constexpr std::array<Easing, 4> easings{{{"none", [](double t) { return t; }},
                                         {"in", [](double t) { return t * t * (2 - t); }},
                                         {"out", [](double t) { return t * (1 + t * (1 - t)); }},
                                         {"in-out", [](double t) { return t * t * (3 - 2 * t); }}}};

constexpr int most_frames = 999'999;
// Throws InputError.
void require_frames_within_limit(double frames);

// The styles in a frame: that of one place, giving way to that of the next.
struct Blend {
  std::size_t from = 0;
  double share = 0;  // of the next
};

// A frame, before it has colours.
struct Shot {
  View view;
  std::size_t place;  // whose keyframes and reference serve it
  Blend blend;
  int first_alike;  // the first frame of a hold, or else this one
};

struct ZoomPath {
  Recipe last;
  Decimal first_zoom;
  int frames = 1;
  Easing easing = easings.front();
  double turn = 0;  // degrees, from the first frame to the last
  int held = 0;     // of the frames, so many come after the arrival

  [[nodiscard]] Recipe frame(int index) const;
};

// The zoom at which a view with this centre and shape shows the whole set.
Decimal zoom_showing_whole_set(const View& view);

}  // namespace warpbrot
