// Other programs' palettes.
#pragma once

#include <string>
#include <string_view>

#include "model/palette.h"

namespace warpbrot {

// A list of levels as Kalles Fraktaler writes it; never empty. Throws InputError.
std::vector<std::uint32_t> read_blue_green_red(std::string_view list);

// The colours of a Fractint .map, a GIMP .gpl, or a Kalles Fraktaler .kfp or .kfr. Throws InputError, with
// the line.
std::vector<std::uint32_t> read_palette_colours(std::string_view text);

// The same, or a .ggr, or an entry of a .ugr or a .par. The content tells which. It has no name yet.
Palette read_palette(std::string_view text, std::string_view entry = {});

// What parse_palette() takes, or else a file, or FILE:ENTRY. Throws InputError.
Palette load_palette(const std::string& name_or_path);

}  // namespace warpbrot
