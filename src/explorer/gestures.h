// Turns the pointer, the wheel and held keys into smooth movement. Knows nothing of SDL.
#pragma once

#include <optional>
#include <utility>

#include "explorer/navigator.h"

namespace warpbrot::explorer {

enum class Button { left, middle, right };

struct Modifiers {
  bool shift = false;
  bool control = false;
};

struct Box {
  PixelOffset first;
  PixelOffset second;
};

class Gestures {
 public:
  static constexpr double doublings_per_notch = 0.5;

  explicit Gestures(Navigator& navigator) : navigator_(navigator) {}

  // Pixels for each unit of the pointer's position: 2 on a display at 200%.
  void set_scale(double scale) { scale_ = scale; }

  void point_at(double x, double y);
  void press(Button button, Modifiers modifiers);
  void release(Button button);
  void wheel(double notches);
  // For keys: glides by so many doublings about the centre, or by so many pixels.
  void glide(double doublings, PixelOffset pan = {});
  // Drops whatever is under way, as before a jump.
  void stop();

  // Applies what has built up, once a frame. False if the zoom met a limit.
  bool advance(double seconds);
  // Whether advance() has more to do without further input.
  [[nodiscard]] bool moving() const;

  // Whether the left button has been clicked, with no drag or hold, since the last call.
  bool take_click() { return std::exchange(has_clicked_, false); }

  [[nodiscard]] PixelOffset pointer() const { return pointer_; }
  [[nodiscard]] std::optional<Box> box() const;

 private:
  // A left press is `undecided` until it moves, which makes it a pan, or is held, which makes it a zoom.
  enum class Drag { none, undecided, pan, zoom_in, zoom_out, box, rotate };

  void begin_gesture();
  void follow_pointer();

  Navigator& navigator_;
  double scale_ = 1;
  PixelOffset pointer_;
  PixelOffset grip_;  // where the drag began, or has got to
  Drag drag_ = Drag::none;
  Button button_ = Button::left;
  double held_seconds_ = 0;
  double doublings_left_ = 0;
  bool about_pointer_ = true;
  PixelOffset pan_left_;
  bool stopped_short_ = false;
  bool has_clicked_ = false;
};

}  // namespace warpbrot::explorer
