// The colours between a palette's keys.
#pragma once

#include <vector>

#include "model/palette.h"

namespace warpbrot {

// The planes that Shader::palette expects: the loop, blended in Oklab, as linear light.
std::vector<float> palette_planes(const Palette& palette);

// The sRGB transfer curve, from [0, 1] to linear light.
double decode_srgb(double encoded);

}  // namespace warpbrot
