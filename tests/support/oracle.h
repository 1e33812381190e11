#pragma once

#include <mpfr.h>

#include <cmath>

#include "model/view.h"
#include "numbers/portable.h"

namespace warpbrot::test {

// The documented pixel formula and the plain iteration, in MPFR.
class Oracle {
 public:
  explicit Oracle(View view, mpfr_prec_t bits = 128) : view_(std::move(view)) {
    mpfr_inits2(bits, re_, im_, x_, y_, a_, b_, t_, nullptr);
  }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() { mpfr_clears(re_, im_, x_, y_, a_, b_, t_, nullptr); }

  std::uint64_t count(double column, double row) {
    locate(column, row);
    mpfr_set_zero(x_, 1);
    mpfr_set_zero(y_, 1);
    if (view_.julia_re && view_.julia_im) {
      mpfr_swap(x_, re_);
      mpfr_swap(y_, im_);
      mpfr_set_str(re_, view_.julia_re->text().c_str(), 10, nearest);
      mpfr_set_str(im_, view_.julia_im->text().c_str(), 10, nearest);
    }
    for (std::uint64_t n = 0; n < view_.iterations; ++n, step()) {
      if (std::hypot(mpfr_get_d(x_, nearest), mpfr_get_d(y_, nearest)) < 0.99 * view_.escape_radius) continue;
      mpfr_fmma(a_, x_, x_, y_, y_, nearest);
      if (mpfr_cmp_d(a_, view_.escape_radius * view_.escape_radius) > 0) return n;
    }
    return view_.iterations;
  }

  // Where a tiny move changes the count, rounding may change it too.
  bool is_stable(double column, double row) {
    constexpr double move = 1.0 / 256;
    const std::uint64_t centre = count(column, row);
    return count(column + move, row) == centre && count(column - move, row) == centre &&
           count(column, row + move) == centre && count(column, row - move) == centre;
  }

  // How far each part of `c` is from the pixel's exact point.
  Complex<double> error(int column, int row, Complex<double> c) {
    locate(column, row);
    mpfr_sub_d(a_, re_, c.re, nearest);
    mpfr_sub_d(b_, im_, c.im, nearest);
    return {std::abs(mpfr_get_d(a_, nearest)), std::abs(mpfr_get_d(b_, nearest))};
  }

 private:
  static constexpr mpfr_rnd_t nearest = MPFR_RNDN;

  void step() {
    if (view_.family == Family::burning_ship) {
      mpfr_abs(x_, x_, nearest);
      mpfr_abs(y_, y_, nearest);
    }
    if (view_.family == Family::tricorn) mpfr_neg(y_, y_, nearest);
    mpfr_sqr(a_, x_, nearest);
    mpfr_sqr(b_, y_, nearest);
    mpfr_sub(a_, a_, b_, nearest);
    mpfr_mul(b_, x_, y_, nearest);
    mpfr_mul_2ui(b_, b_, 1, nearest);
    for (int power = 2; power < view_.power; ++power) {
      mpfr_fmms(t_, a_, x_, b_, y_, nearest);
      mpfr_fmma(b_, a_, y_, b_, x_, nearest);
      mpfr_swap(a_, t_);
    }
    mpfr_add(x_, a_, re_, nearest);
    mpfr_add(y_, b_, im_, nearest);
  }

  // The offset's part along the direction grows, and the rest shrinks.
  void stretch() {
    mpfr_const_pi(a_, nearest);
    mpfr_mul_d(a_, a_, view_.stretch_angle, nearest);
    mpfr_div_ui(a_, a_, 180, nearest);
    mpfr_sin_cos(im_, re_, a_, nearest);
    mpfr_fmma(a_, x_, re_, y_, im_, nearest);
    mpfr_fmms(b_, y_, re_, x_, im_, nearest);
    mpfr_mul_d(a_, a_, view_.stretch, nearest);
    mpfr_div_d(b_, b_, view_.stretch, nearest);
    mpfr_fmms(x_, a_, re_, b_, im_, nearest);
    mpfr_fmma(y_, a_, im_, b_, re_, nearest);
  }

  void locate(double column, double row) {
    mpfr_const_pi(a_, nearest);
    mpfr_mul_d(a_, a_, view_.rotation, nearest);
    mpfr_div_ui(a_, a_, 180, nearest);
    mpfr_sin_cos(im_, re_, a_, nearest);
    mpfr_set_d(a_, column + 0.5 - view_.width / 2.0, nearest);
    mpfr_set_d(b_, view_.height / 2.0 - row - 0.5, nearest);
    mpfr_fmms(x_, a_, re_, b_, im_, nearest);
    mpfr_fmma(y_, a_, im_, b_, re_, nearest);
    if (view_.flip) mpfr_neg(y_, y_, nearest);
    if (view_.stretch != 1) stretch();

    mpfr_set_str(a_, view_.zoom.text().c_str(), 10, nearest);
    mpfr_mul_si(a_, a_, view_.height, nearest);
    mpfr_ui_div(a_, 4, a_, nearest);
    mpfr_set_str(re_, view_.re.text().c_str(), 10, nearest);
    mpfr_set_str(im_, view_.im.text().c_str(), 10, nearest);
    mpfr_fma(re_, x_, a_, re_, nearest);
    mpfr_fma(im_, y_, a_, im_, nearest);
  }

  View view_;
  mpfr_t re_, im_, x_, y_, a_, b_, t_;
};

}  // namespace warpbrot::test
