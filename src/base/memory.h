#pragma once

#include <string>
#include <string_view>

namespace warpbrot {

// "1.5 GB".
std::string bytes_text(double bytes);

// What this process could still allocate: the least of free memory, its cgroup's limit and its own.
double available_memory();

// Throws InputError if `what` would not fit, so that work is refused before it starts, not killed midway.
void require_memory(double bytes, std::string_view what);

}  // namespace warpbrot
