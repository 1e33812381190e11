// A palette is a loop of key colours.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpbrot {

struct Palette {
  std::string name;
  std::vector<std::uint32_t> keys;  // sRGB, as 0xRRGGBB
  // Of each key, from 0 to 1 and never falling; two at one place make a hard edge. Empty if they are evenly
  // spaced.
  std::vector<double> positions = {};

  bool operator==(const Palette&) const = default;
};

// The first is the default.
const std::vector<Palette>& builtin_palettes();

// A colour as "#rrggbb". Throws InputError.
std::uint32_t parse_colour(std::string_view text, std::string_view what = "the palette's colour");
std::string colour_text(std::uint32_t rgb);

// A list such as "#000000,#ff8800", or "#000000@0,#ff8800@0.2" with positions. Throws InputError.
Palette parse_stops(std::string name, std::string_view text);
// The items of that list.
std::vector<std::string> stop_texts(const Palette& palette);

// A built-in palette's name, or such a list. Throws InputError.
Palette parse_palette(std::string_view text);
// What parse_palette() reads back.
std::string palette_text(const Palette& palette);

}  // namespace warpbrot
