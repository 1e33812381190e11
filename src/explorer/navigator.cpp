#include "explorer/navigator.h"

#include <algorithm>

#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

constexpr BigFloat::Bits zoom_bits = 128;
constexpr int zoom_digits = 12;

// Digits beyond those that tell pixels apart. A pan needs many, to leave each sample's c as it was.
constexpr int spare_digits_after_zoom = 6;
constexpr int spare_digits_after_pan = 24;

// Far enough to see the whole set as a dot.
const BigFloat& widest_zoom() {
  static const BigFloat zoom(Decimal("0.001"), zoom_bits);
  return zoom;
}

const BigFloat& deepest_zoom() {
  static const BigFloat zoom(Decimal("1e" + std::to_string(limits::zoom_power_of_ten)), zoom_bits);
  return zoom;
}

}  // namespace

Navigator::Navigator(const View& view) : view_(view) {
  go_to(view);
}

void Navigator::go_to(const View& view) {
  const Size size{view_.width, view_.height};
  view_ = view;
  resize(size.width, size.height);
  const auto typed_bits =
      static_cast<BigFloat::Bits>(4 * std::max(view.re.text().size(), view.im.text().size()));
  centre_ = centre_of(view_, std::max(centre_bits(view_), typed_bits));
  zoom_ = BigFloat(view_.zoom, zoom_bits);
}

View Navigator::julia_set_at(PixelOffset position) const {
  const BigComplex point =
      centre_ + plane_offset(view_, {position.x - view_.width / 2.0, position.y - view_.height / 2.0});
  const auto places = static_cast<long>(-log2_spacing(view_) * std::log10(2.0)) + 3;
  View julia = view_;
  julia.julia_re = point.re.to_places(places);
  julia.julia_im = point.im.to_places(places);
  julia.rotation = julia.stretch_angle = 0;
  julia.stretch = 1;
  return at_first_view(julia);
}

void Navigator::resize(int width, int height) {
  view_.width = std::clamp(width, 1, limits::side);
  view_.height = std::clamp(height, 1, limits::side);
}

void Navigator::move_centre(const BigComplex& change, int spare_digits) {
  const BigFloat::Bits bits = std::max(centre_.re.bits(), centre_bits(view_));
  const auto places = static_cast<long>(-log2_spacing(view_) * std::log10(2.0)) + spare_digits;
  const auto move = [&](BigFloat& value, const BigFloat& by, Decimal& text) {
    if (mpfr_zero_p(by.get()) != 0) return;
    BigFloat moved = value.with_bits(bits) + by;
    if (std::abs(moved.to_double()) >= std::pow(10.0, limits::far_power_of_ten)) return;
    value = std::move(moved);
    text = value.to_places(places);
  };
  move(centre_.re, change.re, view_.re);
  move(centre_.im, change.im, view_.im);
}

void Navigator::pan(int right, int down) {
  centre_ = centre_of(view_, std::max(centre_.re.bits(), centre_bits(view_)));
  move_centre(plane_offset(view_, {-1.0 * right, -1.0 * down}), spare_digits_after_pan);
}

bool Navigator::zoom(double factor, PixelOffset anchor) {
  const PixelOffset from_centre{anchor.x - view_.width / 2.0, anchor.y - view_.height / 2.0};
  const BigComplex before = plane_offset(view_, from_centre);
  const BigFloat wanted = zoom_ * factor;
  const BigFloat& bound = factor > 1 ? deepest_zoom() : widest_zoom();
  const auto beyond = [&](const BigFloat& value) {
    return mpfr_cmp(value.get(), bound.get()) * (factor - 1) > 0;
  };
  if (beyond(zoom_)) return false;
  zoom_ = beyond(wanted) ? bound : wanted;
  view_.zoom = zoom_.to_digits(zoom_digits);
  const BigComplex after = plane_offset(view_, from_centre);
  // The wider precision keeps the subtraction exact, so that the way back cancels it.
  const BigFloat::Bits exact = 2 * before.re.bits();
  move_centre({before.re.with_bits(exact) - after.re, before.im.with_bits(exact) - after.im},
              spare_digits_after_zoom);
  return !beyond(wanted);
}

bool Navigator::zoom_to_box(PixelOffset first, PixelOffset second) {
  const PixelOffset middle{view_.width / 2.0, view_.height / 2.0};
  const double factor = std::min(view_.width / std::max(std::abs(first.x - second.x), 1.0),
                                 view_.height / std::max(std::abs(first.y - second.y), 1.0));
  move_centre(plane_offset(view_, {(first.x + second.x) / 2 - middle.x, (first.y + second.y) / 2 - middle.y}),
              spare_digits_after_zoom + 4);
  return zoom(factor, middle);
}

void Navigator::rotate(double degrees) {
  constexpr double steps_per_degree = 1000;
  view_.rotation =
      std::round(std::remainder(view_.rotation + degrees, 360.0) * steps_per_degree) / steps_per_degree + 0.0;
}

}  // namespace warpbrot::explorer
