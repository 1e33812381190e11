#include "explorer/gestures.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace warpbrot::explorer {
namespace {

constexpr double doublings_per_second_held = 2;
constexpr double seconds_until_held = 0.25;
constexpr double glide_seconds = 0.05;  // in which all but 1/e of a glide is done
constexpr double slack = 4;             // how far a still hand wanders, in the pointer's units

}  // namespace

void Gestures::begin_gesture() {
  if (!moving() && drag_ == Drag::none) navigator_.checkpoint();
}

void Gestures::point_at(double x, double y) {
  pointer_ = {x * scale_, y * scale_};
  if (drag_ == Drag::undecided && std::hypot(pointer_.x - grip_.x, pointer_.y - grip_.y) > slack * scale_) {
    navigator_.checkpoint();
    drag_ = Drag::pan;
  }
}

void Gestures::press(Button button, Modifiers modifiers) {
  if (drag_ != Drag::none) return;
  const Drag left = modifiers.shift ? Drag::box : modifiers.control ? Drag::rotate : Drag::undecided;
  const Drag drag = button == Button::left ? left : button == Button::middle ? Drag::pan : Drag::zoom_out;
  if (drag != Drag::undecided && drag != Drag::box) begin_gesture();
  drag_ = drag;
  button_ = button;
  grip_ = pointer_;
  held_seconds_ = 0;
}

void Gestures::release(Button button) {
  if (button != button_) return;
  follow_pointer();
  has_clicked_ = has_clicked_ || drag_ == Drag::undecided;
  if (drag_ == Drag::box && std::hypot(pointer_.x - grip_.x, pointer_.y - grip_.y) > slack * scale_) {
    navigator_.checkpoint();
    stopped_short_ = !navigator_.zoom_to_box(grip_, pointer_);
  }
  drag_ = Drag::none;
}

void Gestures::wheel(double notches) {
  glide(notches * doublings_per_notch);
  about_pointer_ = true;
}

void Gestures::glide(double doublings, PixelOffset pan) {
  begin_gesture();
  if (doublings != 0) about_pointer_ = false;
  doublings_left_ += doublings;
  pan_left_ = {pan_left_.x + std::round(pan.x), pan_left_.y + std::round(pan.y)};
}

void Gestures::stop() {
  drag_ = Drag::none;
  doublings_left_ = 0;
  pan_left_ = {};
}

void Gestures::follow_pointer() {
  if (drag_ == Drag::pan) {
    const PixelOffset step{std::round(pointer_.x - grip_.x), std::round(pointer_.y - grip_.y)};
    if (step.x != 0 || step.y != 0) navigator_.pan(static_cast<int>(step.x), static_cast<int>(step.y));
    grip_ = {grip_.x + step.x, grip_.y + step.y};
  } else if (drag_ == Drag::rotate) {
    const View& view = navigator_.view();
    const auto angle = [&](PixelOffset at) {
      return std::atan2(at.y - view.height / 2.0, at.x - view.width / 2.0);
    };
    navigator_.rotate((angle(pointer_) - angle(grip_)) * 180 / std::numbers::pi);
    grip_ = pointer_;
  }
}

bool Gestures::advance(double seconds) {
  follow_pointer();
  held_seconds_ += seconds;
  if (drag_ == Drag::undecided && held_seconds_ >= seconds_until_held) {
    navigator_.checkpoint();
    drag_ = Drag::zoom_in;
  }
  if (drag_ == Drag::zoom_in || drag_ == Drag::zoom_out) {
    doublings_left_ += (drag_ == Drag::zoom_in ? 1 : -1) * doublings_per_second_held * seconds;
    about_pointer_ = true;
  }

  const double share = 1 - std::exp(-seconds / glide_seconds);
  const auto whole_step = [share](double& left) {
    const double step = std::copysign(std::ceil(std::abs(left) * share), left);
    left -= step;
    return static_cast<int>(step);
  };
  if (pan_left_.x != 0 || pan_left_.y != 0) navigator_.pan(whole_step(pan_left_.x), whole_step(pan_left_.y));
  if (doublings_left_ != 0) {
    constexpr double unnoticeable = 0.004;
    constexpr double most_in_a_frame = 16;
    const double step = std::abs(doublings_left_) < unnoticeable
                            ? doublings_left_
                            : std::clamp(doublings_left_ * share, -most_in_a_frame, most_in_a_frame);
    doublings_left_ -= step;
    const PixelOffset centre{navigator_.view().width / 2.0, navigator_.view().height / 2.0};
    if (!navigator_.zoom(std::exp2(step), about_pointer_ ? pointer_ : centre)) {
      stopped_short_ = true;
      doublings_left_ = 0;
    }
  }
  return !std::exchange(stopped_short_, false);
}

bool Gestures::moving() const {
  return doublings_left_ != 0 || pan_left_.x != 0 || pan_left_.y != 0 || drag_ == Drag::undecided ||
         drag_ == Drag::zoom_in || drag_ == Drag::zoom_out;
}

std::optional<Box> Gestures::box() const {
  return drag_ == Drag::box ? std::optional(Box{grip_, pointer_}) : std::nullopt;
}

}  // namespace warpbrot::explorer
