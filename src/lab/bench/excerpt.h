// The few lines that set a kernel apart, cut from the file that was compiled.
#pragma once

#include "lab/report/report.h"

namespace warpbrot::lab {

// `count` lines of an embedded source, blank ones aside, from the first that holds `start`. Throws Error if
// none does.
Excerpt excerpt(std::string_view file, std::string_view start, int count);

}  // namespace warpbrot::lab
