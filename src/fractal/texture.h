// Stripe averages and orbit traps: one number that sums up the way by which an orbit escapes.
//
// Each z leaves a mark, and a running total takes the marks in. A skip can stand in for its steps with the
// reference's own totals, since within it the two orbits agree to seven digits.
#pragma once

#include "numbers/floatexp.h"

namespace warpbrot {

enum class TextureKind { none, stripes, trap };
enum class Trap { cross, point, circle };

constexpr int most_stripes = 15;

struct Texture {
  TextureKind kind = TextureKind::none;
  int stripes = 0;  // round the origin
  Trap trap = Trap::cross;

  bool operator==(const Texture&) const = default;
};

// The mean of sin(stripes arg z), in [-1, 1].
struct StripeAverage {
  static constexpr double first_total = 0;

  // By squaring. It branches on the texture alone, so a loop with a constant one vectorises.
  WARPBROT_SHARED static float mark(const Texture& texture, Complex<float> z) {
    const float shrink = 1.0F / sqrtf(squared_length(z) + 1e-30F);
    const Complex<float> unit{z.re * shrink, z.im * shrink};
    const Complex<float> power = raised(
        raised(raised(unit, unit, texture.stripes >> 2), unit, texture.stripes >> 1), unit, texture.stripes);
    return power.im;
  }

  WARPBROT_SHARED static double after_step(double total, float mark) { return total + mark; }
  WARPBROT_SHARED static double after_skip(double total, int /*steps*/, double before, double after) {
    return total + (after - before);
  }
  // The z that escaped counts for the smooth fraction of a step, which leaves no band where the count
  // changes.
  WARPBROT_SHARED static float value(double total, double marks, float last_mark, float fraction) {
    return static_cast<float>((total + last_mark * fraction) / (marks + fraction + 1e-9));
  }

 private:
  // unit^exponent, from unit^(exponent / 2). Below 2 it is `unit` either way.
  WARPBROT_SHARED static Complex<float> raised(Complex<float> root, Complex<float> unit, int exponent) {
    if (exponent < 2) return unit;
    const Complex<float> square = root * root;
    return exponent % 2 != 0 ? square * unit : square;
  }
};

// log2 of the orbit's nearest approach to a shape. An approach counts as twice as far for every 64 steps
// since: at depth, all pixels share their first thousands of steps, and the nearest of those would hide the
// rest.
struct OrbitTrap {
  static constexpr double first_total = 2;
  static constexpr double fading = 1.0 / 64;

  WARPBROT_SHARED static float mark(const Texture& texture, Complex<float> z) {
    const float length2 = squared_length(z);
    const float across = fabsf(z.re) < fabsf(z.im) ? fabsf(z.re) : fabsf(z.im);
    // The cross ends, so that the last steps do not cut it into bands.
    const float to_cross = fused(length2, 0x1p-8F * length2, across);
    const float to_round = fabsf(sqrtf(length2) - (texture.trap == Trap::circle ? 1.0F : 0.0F));
    return portable_log2((texture.trap == Trap::cross ? to_cross : to_round) + 0x1p-12F);
  }

  WARPBROT_SHARED static double after_step(double total, float mark) { return least(total + fading, mark); }
  WARPBROT_SHARED static double after_skip(double total, int steps, double /*before*/, double after) {
    return least(total + steps * fading, after);
  }
  WARPBROT_SHARED static float value(double total, double /*marks*/, float /*last_mark*/, float fraction) {
    return static_cast<float>(total + fraction * fading);
  }

 private:
  WARPBROT_SHARED static double least(double a, double b) { return a < b ? a : b; }
};

// Calls `visit` with the type of a kind other than none.
template <typename Visit>
decltype(auto) with_texture(const Texture& texture, Visit visit) {
  return texture.kind == TextureKind::trap ? visit(OrbitTrap()) : visit(StripeAverage());
}

template <typename T>
WARPBROT_SHARED Complex<float> in_floats(const Complex<T>& z) {
  return {static_cast<float>(static_cast<Rough<T>>(z.re)), static_cast<float>(static_cast<Rough<T>>(z.im))};
}

}  // namespace warpbrot
