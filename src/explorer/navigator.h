// Where the window looks. Exact at any depth.
#pragma once

#include <functional>

#include "model/geometry.h"

namespace warpbrot::explorer {

// Positions are in pixels from the picture's top left corner.
class Navigator {
 public:
  explicit Navigator(const View& view);

  [[nodiscard]] const View& view() const { return view_; }

  // The whole Julia set of the point at this position.
  [[nodiscard]] View julia_set_at(PixelOffset position) const;

  // The picture follows the hand. Whole pixels, so that what has been computed stays valid.
  void pan(int right, int down);
  // The point at `anchor` stays put. False if a limit of the zoom stopped it short.
  bool zoom(double factor, PixelOffset anchor);
  // Fits the box between two corners.
  bool zoom_to_box(PixelOffset first, PixelOffset second);
  // Turns the picture clockwise about its centre.
  void rotate(double degrees);
  void resize(int width, int height);
  void set_iterations(std::uint64_t iterations) { view_.iterations = iterations; }
  // Keeps the size.
  void go_to(const View& view);

  // Starts a gesture, which is one step for undo.
  void checkpoint() const {
    if (on_checkpoint) on_checkpoint();
  }
  std::function<void()> on_checkpoint;

 private:
  void move_centre(const BigComplex& change, int spare_digits);

  View view_;
  // The view's text is these, rounded. Keeping them lets a zoom be retraced to the last digit.
  BigComplex centre_{0.0, 0.0};
  BigFloat zoom_{1.0};
};

}  // namespace warpbrot::explorer
