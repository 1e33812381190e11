#pragma once

#include <optional>
#include <string>

#include "model/precision.h"
#include "model/view.h"

namespace warpbrot {

struct PrecisionChoice {
  Precision precision;
  std::optional<std::string> warning;
};

// How many representable numbers lie between one pixel and the next, as a power of two.
double spare_bits(const View& view, Precision precision);

// A forced f32 or f64 is granted as it is, with a warning if it is too coarse. Every other choice moves on to
// its deeper form when the view needs that. With `slow_f64`, auto takes pairs of floats.
PrecisionChoice choose_precision(const View& view, std::optional<Precision> forced, bool slow_f64 = false);

}  // namespace warpbrot
