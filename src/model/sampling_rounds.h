#pragma once

#include <vector>

#include "fractal/adaptive.h"

namespace warpbrot {

// The rounds of adaptive antialiasing that come as near to the truth as so many uniform samples. No pixel
// takes more than twice as many.
std::vector<SamplingRound> sampling_rounds(int like_samples, bool is_textured);

}  // namespace warpbrot
