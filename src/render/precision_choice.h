#pragma once

#include <optional>
#include <string>

#include "core/precision.h"
#include "core/view.h"

namespace warpbrot {

struct PrecisionChoice {
  Precision precision;
  std::optional<std::string> warning;
};

// How many representable numbers lie between one pixel and the next, as a power of two.
double spare_bits(const View& view, Precision precision);

// A forced precision is always granted, with a warning if it is too coarse. Otherwise a view that
// no precision can draw is an InputError.
PrecisionChoice choose_precision(const View& view, std::optional<Precision> forced);

}  // namespace warpbrot
