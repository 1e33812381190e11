// Editing a palette's stops. Positions run from 0 to 1 round the loop.
#pragma once

#include <cstddef>

#include "model/image.h"
#include "model/palette.h"

namespace warpbrot {

double stop_position(const Palette& palette, std::size_t stop);

// A stop may pass others, so these two return its index afterwards.
std::size_t move_stop(Palette& palette, std::size_t stop, double position);
// It takes the colour that the gradient has there.
std::size_t add_stop(Palette& palette, double position);
// The last one stays.
void remove_stop(Palette& palette, std::size_t stop);

void reverse_stops(Palette& palette);
// To so many even stops on the same gradient.
void resample_stops(Palette& palette, int stops);

// One cycle, a pixel high.
Image gradient_strip(const Palette& palette, int width);

}  // namespace warpbrot
