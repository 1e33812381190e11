// A palette is a loop of key colours, evenly spaced.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpbrot {

struct Palette {
  std::string name;
  std::vector<std::uint32_t> keys;  // sRGB, as 0xRRGGBB

  bool operator==(const Palette&) const = default;
};

// The first is the default.
const std::vector<Palette>& builtin_palettes();

// A colour as "#rrggbb". Throws InputError.
std::uint32_t parse_colour(std::string_view text, std::string_view what = "the palette's colour");
std::string colour_text(std::uint32_t rgb);

// A list such as "#000000,#ff8800". Throws InputError.
std::vector<std::uint32_t> parse_colours(std::string_view text);

// A built-in palette's name, or such a list. Throws InputError.
Palette parse_palette(std::string_view text);
// What parse_palette() reads back.
std::string palette_text(const Palette& palette);

}  // namespace warpbrot
