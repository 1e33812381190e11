// Ultra Fractal's gradient files, which Apophysis and Chaotica write too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/palette.h"

namespace warpbrot {

// `entry` may be empty if the file has only one. Throws InputError, which lists the entries if none was
// chosen.
Palette read_ugr(std::string_view text, std::string_view entry);
std::vector<std::string> ugr_entries(std::string_view text);

}  // namespace warpbrot
