#include "model/palette.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "numbers/decimal.h"

namespace warpbrot {

const std::vector<Palette>& builtin_palettes() {
  static const std::vector<Palette> palettes{
      {"sapphire", {0xfff3d6, 0xffb43c, 0xd4541e, 0x7c2a58, 0x23307c, 0x1c58b0, 0x2f9bd8, 0xa8e6f0}},
      {"ember", {0xffe9a8, 0xffa62b, 0xe0431b, 0x962028, 0x541832, 0x8a2444, 0xc8452c, 0xf79d4a}},
      {"lagoon", {0xf6f1d1, 0xf2c078, 0xe07a5f, 0x6a4a7a, 0x17466a, 0x107a86, 0x24ae9c, 0x9fe3c0}},
      {"orchid", {0xffe8f0, 0xff9ec4, 0xd94a9a, 0x8a329c, 0x3c2678, 0x5444b8, 0x8a7ae6, 0xcfc4ff}},
      {"forest", {0xf7efc0, 0xd9a441, 0x9a5426, 0x5e3c26, 0x20483a, 0x24764a, 0x62a844, 0xc2dc78}},
      {"prism", {0xffe45c, 0xff9a3c, 0xf2485c, 0xb23cc4, 0x4a4ee0, 0x2a9df0, 0x2ed6b0, 0x8ee85a}},
      // Lightness and the blue-yellow axis alone tell its colours apart, so red-green colour blindness loses
      // nothing.
      {"beacon", {0xfff6c8, 0xf0cc48, 0xa8903a, 0x5c5c60, 0x16346c, 0x1c54a4, 0x5c96e0, 0xbcd6f6}},
      {"silver", {0xf8f8f8, 0xc4c4c4, 0x868686, 0x505050, 0x383838, 0x606060, 0x9c9c9c, 0xd4d4d4}},
  };
  return palettes;
}

std::uint32_t parse_colour(std::string_view text, std::string_view what) {
  const char* const end = text.data() + text.size();
  std::uint32_t rgb = 0;
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end)
    throw InputError(fmt::format("{} {} is not of the form #rrggbb", what, in_quotes(text)));
  return rgb;
}

std::string colour_text(std::uint32_t rgb) {
  return fmt::format("#{:06x}", rgb);
}

Palette parse_stops(std::string name, std::string_view text) {
  Palette palette{std::move(name), {}};
  for (const std::string_view stop : split(text, ',')) {
    const std::size_t mark = stop.find('@');
    palette.keys.push_back(parse_colour(trimmed(stop.substr(0, mark))));
    if (mark != std::string_view::npos)
      palette.positions.push_back(parse_real(trimmed(stop.substr(mark + 1)), "a colour's position", 0, 1));
  }
  if (!palette.positions.empty() && palette.positions.size() != palette.keys.size())
    throw InputError("either all of a palette's colours have a position after @, or none");
  if (!std::ranges::is_sorted(palette.positions))
    throw InputError("the positions of a palette's colours must not fall");
  return palette;
}

std::vector<std::string> stop_texts(const Palette& palette) {
  std::vector<std::string> stops(palette.keys.size());
  std::ranges::transform(palette.keys, stops.begin(), colour_text);
  for (std::size_t i = 0; i < palette.positions.size(); ++i)
    stops[i] += fmt::format("@{}", palette.positions[i]);
  return stops;
}

Palette parse_palette(std::string_view text) {
  return text.starts_with('#') ? parse_stops("custom", text) : named(builtin_palettes(), text, "palette");
}

std::string palette_text(const Palette& palette) {
  if (std::count(builtin_palettes().begin(), builtin_palettes().end(), palette) != 0) return palette.name;
  return fmt::format("{}", fmt::join(stop_texts(palette), ","));
}

}  // namespace warpbrot
