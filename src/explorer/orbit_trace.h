// The orbit of the point under the pointer, quickly enough to follow it.
#pragma once

#include <vector>

#include "model/geometry.h"

namespace warpbrot::explorer {

// From the point itself, at `pointer` from the top left corner, to the first value beyond the escape radius.
// It ends sooner at the view's limit, at `most_steps` values, or after about 2 ms of work; the same
// arguments always give the same length.
std::vector<Complex<double>> orbit_at(const View& view, PixelOffset pointer, int most_steps);

}  // namespace warpbrot::explorer
