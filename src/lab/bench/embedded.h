// The project's own sources that are compiled at run time, by the names that they are included under.
#pragma once

#include <vector>

#include "gpu/runtime_compiler.h"

namespace warpbrot::lab {

// Defined in a file that tools/cmake/Embed.cmake generates.
const std::vector<gpu::SourceFile>& embedded_sources();

}  // namespace warpbrot::lab
