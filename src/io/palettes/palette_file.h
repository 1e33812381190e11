// Other programs' palettes.
#pragma once

#include <string>
#include <string_view>

#include "model/palette.h"

namespace warpbrot {

// The colours of a Fractint .map, or of a Kalles Fraktaler .kfp or .kfr. Throws InputError, with the line.
std::vector<std::uint32_t> read_palette_colours(std::string_view text);

// What parse_palette() takes, or else a file. Throws InputError.
Palette load_palette(const std::string& name_or_path);

}  // namespace warpbrot
