// One real warp, with a row for each lane and time from left to right.
#pragma once

#include <string>

#include "simt/machine/counts.h"

namespace warpbrot::lab {

std::string trace_text(const simt::WarpTrace& trace);
std::string trace_svg(const simt::WarpTrace& trace);

}  // namespace warpbrot::lab
