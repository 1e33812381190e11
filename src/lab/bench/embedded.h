// The project's own sources that are compiled or shown at run time, by the names that they are included
// under.
#pragma once

#include <vector>

#include "gpu/runtime_compiler.h"

namespace warpbrot::lab {

// Defined in a file that tools/cmake/Embed.cmake generates.
const std::vector<gpu::SourceFile>& embedded_sources();
const std::string& embedded_source(std::string_view name);

// For a compiler to read. Both make the folders that they need.
void write_source(const std::string& path, std::string_view text);
void write_embedded_sources(const std::string& folder);

}  // namespace warpbrot::lab
